import time

import jwt

from inbox.contacts.verification import vouched_details
from inbox.models import Conversation
from tests.inbox.chat.visitor import Visitor

ANA = {"external_id": "c1", "name": "Ana", "phone": "+55 11 98888-7777", "email": "ana@x.example"}


def token_for(secret, sub="c1", seconds=600, **claims):
    return jwt.encode({"sub": sub, "exp": int(time.time()) + seconds, **claims}, secret, "HS256")


def signed_in(secret, sub="c1", **claims):
    return Visitor(token=token_for(secret, sub, **claims))


def contact_of(tenant, conversation_id):
    return tenant.conversation(conversation_id)["contact"]


def vouched(tenant, conversation_id):
    with tenant.scope():
        return vouched_details(Conversation.objects.get(id=conversation_id))


def refusal(response):
    return response.status_code, response.json()["error"]["code"]
