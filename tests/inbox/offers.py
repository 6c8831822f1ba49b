"""Posts what the agent may decide, so that these tests do not depend on its judgement."""

from django.db import transaction

from inbox.actions import ai
from inbox.models import Conversation
from tenants.scope import tenant

LEAD_IN = "Is your question about one of these?"
LABELS = ["Prazo de entrega para as capitais", "Como faço para trocar um produto?", "Pix"]


def text_of(labels):
    listed = "\n".join(f"{number}. {label}" for number, label in enumerate(labels, 1))
    return f"{LEAD_IN}\n\n{listed}\n\nReply with its number, or say that none fits."


def offer(organization_id, conversation_id, labels=LABELS, *, document_id=None, as_draft=False):
    said = {"run_id": 1, "choices": [ai.Choice(label, document_id) for label in labels]}
    with tenant(organization_id), transaction.atomic():
        conversation = Conversation.objects.locked().get(id=conversation_id)
        if as_draft:
            ai.propose(conversation, text_of(labels), [], **said)
        else:
            ai.answer(conversation, text_of(labels), [], through=conversation.asked_through, **said)
