"""Intake's usual case as one statement, at a tenth of the cost of the ORM's dozen.

That case is a new, current text from a program, for an open conversation or a fresh one.
`intake.py` is the rule and takes every other case; a property test holds the two to the same rows.
"""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from django.db import IntegrityError, connection, connections
from django.utils import timezone

from audit.trail import current_request_id
from inbox import phones
from inbox.actions import state
from inbox.actions.intake import HISTORY_AGE, REOPENING_WINDOW, Incoming
from inbox.models import Author, Channel, Conversation, Message
from inbox.models.contact import PHONE_ENDING_DIGITS
from inbox.outbox import lines
from inbox.realtime import announce
from tenants.access import default_site_slug
from tenants.models import ApiKey


def install(using: str, **kwargs: Any) -> None:
    """After every migration, so that the function lives beside this code and changes with it."""
    with connections[using].cursor() as cursor:
        # Unchecked, since a migration to an earlier point lacks some of its tables.
        cursor.execute("SET check_function_bodies = off")
        cursor.execute(Path(__file__).with_suffix(".sql").read_text())
        cursor.execute("RESET check_function_bodies")


def receive_usual_message(
    key: ApiKey, site_slug: str | None, incoming: Incoming, key_versions: list[int] | None = None
) -> Message | None:
    """None, with nothing stored, if this is not the usual case or the key has other versions.

    Call it outside a transaction.
    """
    now = timezone.now()
    if incoming.files or now - (incoming.sent_at or now) > HISTORY_AGE:
        return None
    arguments = _arguments(key, site_slug, incoming, now) | {"key_versions": key_versions}
    given = json.dumps(arguments, default=str)
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT balcao_receive_usual_message(%s)", [given])
            row = cursor.fetchone()
    except IntegrityError:  # it lost a race for the contact or the external id
        return None
    return _announce(key.organization_id, incoming, json.loads(row[0])) if row else None


def _arguments(
    key: ApiKey, site_slug: str | None, incoming: Incoming, now: datetime
) -> dict[str, Any]:
    sender = incoming.sender
    phone = sender.phone and phones.as_typed(sender.phone, key.organization.language)
    return {
        "organization_id": key.organization_id,
        "key_id": key.pk,
        "request_id": current_request_id(),
        "site": site_slug or default_site_slug(key),
        "site_ids": key.site_ids,
        "sender_id": sender.external_id,
        "sender": sender.details,
        "phone_ending": phone[-PHONE_ENDING_DIGITS:],
        "text": incoming.text,
        "preview": state.preview_of(incoming.text),
        "external_id": incoming.external_id,
        "priority": incoming.priority,
        "sent_at": incoming.sent_at and min(incoming.sent_at, now).astimezone(now.tzinfo),
        "now": now,
        "reopening_window": f"{REOPENING_WINDOW.total_seconds()} seconds",
    }


def _announce(organization_id: int, incoming: Incoming, stored: dict[str, Any]) -> Message:
    due_at = stored["reply_due_at"]
    conversation = Conversation(
        id=stored["conversation_id"],
        organization_id=organization_id,
        site_id=stored["site_id"],
        channel=Channel.API.value,
        reply_due_at=due_at and datetime.fromisoformat(due_at),
    )
    if due_at:
        state.wake_agent(conversation)
    for webhook_id in stored["webhook_ids"]:
        lines.wake(organization_id, webhook_id, None)
    announce(conversation)
    return Message(
        id=stored["id"],
        organization_id=organization_id,
        conversation_id=conversation.pk,
        author=Author.CUSTOMER.value,
        text=incoming.text,
        external_id=incoming.external_id,
        sent_at=datetime.fromisoformat(stored["sent_at"]),
        created_at=datetime.fromisoformat(stored["created_at"]),
    )
