"""A person's data as one JSON file. It follows the relations that erasure follows."""

import base64
import io
import json
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.http import FileResponse
from django.utils import timezone

from inbox.answers.titles import titles_kept_from, without_titles
from inbox.contacts.verification import is_verified
from inbox.models import (
    Attachment,
    Author,
    Contact,
    Conversation,
    Labelling,
    Message,
    Notification,
    ReadMark,
)
from inbox.privacy.people import arrivals_of, gateway_contacts_of
from tenants.models import Grant

FORMAT_VERSION = 1
CONVERSATION_FIELDS = [
    *(
        "id",
        "channel",
        "subject",
        "page",
        "cc",
        "status",
        "owner",
        "priority",
        "handoff_reason",
        "handoff_summary",
    ),
    *("rating", "rating_comment", "legal_hold", "created_at", "resolved_at", "archived_at"),
]
MESSAGE_FIELDS = [
    "id",
    "author",
    "kind",
    "text",
    "quoted",
    "cc",
    "private",
    "external_id",
    "sent_at",
    "created_at",
    "about",
    "page",
    "choices",
]
# Written out in full above, or about an operator and not the customer.
NOT_AMONG_RECORDS = {Message, Labelling, Notification, ReadMark}
# JSON and vector columns hold the organization's passages, or copies of the messages. A model
# names any others in `also_exported`.
PLAIN_FIELDS = (models.CharField, models.TextField, models.DateTimeField, models.AutoField)


def write_export(grant: Grant, contact: Contact) -> IO[bytes]:
    """Into a file that has no name, one attachment at a time."""
    theirs = Conversation.objects.kept_for(grant).filter(contact=contact)
    person = {
        "format_version": FORMAT_VERSION,
        "exported_at": timezone.now(),
        "contact": {
            **_fields(contact, ["id", "name", "phone", "email", "attributes", "created_at"]),
            "verified": is_verified(contact),
            "left_in_chat": [each for each in contact.left_in_chat.values() if each],
            "identities": list(contact.identities.values("channel", "external_id")),
        },
        "in_gateways": list(
            gateway_contacts_of(grant, contact).values(
                "name", "identifier", "phone_number", "custom_attributes"
            )
        ),
        "not_yet_stored": list(arrivals_of(grant, contact).values_list("event", flat=True)),
        "conversations": list(theirs.select_related("site").order_by("id")),
    }

    titles = titles_kept_from(contact)

    def unfold(value: Any) -> Any:
        if isinstance(value, Conversation):
            return _conversation(value, grant, titles)
        if isinstance(value, Attachment):
            return _attachment(value)
        return DjangoJSONEncoder().default(value)

    text = io.TextIOWrapper(TemporaryFile(), "utf-8")  # noqa: SIM115 (the response closes it)
    json.dump(person, text, default=unfold, ensure_ascii=False, indent=2)
    text.seek(0)
    return text.detach()


def as_download(file: IO[bytes], contact_id: int) -> FileResponse:
    response = FileResponse(file, as_attachment=True, filename=f"contact-{contact_id}.json")
    response["Cache-Control"] = "private, no-store"
    return response


def _conversation(conversation: Conversation, grant: Grant, titles: set[str]) -> dict[str, Any]:
    """The file is for the customer, so it names only public documents, whoever makes it."""
    messages = conversation.messages.readable_by(grant).order_by("id")
    return {
        **_fields(conversation, CONVERSATION_FIELDS),
        "handoff_summary": without_titles(conversation.handoff_summary, titles),
        "site": conversation.site.slug,
        "team": conversation.team.name if conversation.team else None,
        "labels": [label.name for label in conversation.labels.all()],
        "messages": [_message(message, titles) for message in messages],
        "records": _records(conversation),
    }


def _message(message: Message, titles: set[str]) -> dict[str, Any]:
    is_theirs = message.author == Author.CUSTOMER
    return {
        **_fields(message, MESSAGE_FIELDS),
        "text": message.text if is_theirs else without_titles(message.text, titles),
        "about": without_titles(message.about, titles),
        "removed": message.is_removed,
        "sources": [each.title for each in message.citations.all() if each.title not in titles],
        "attachments": list(message.attachments.all()),
    }


def _records(conversation: Conversation) -> dict[str, list[Any]]:
    """Whatever else cascades from it, by table, so that a new table is not forgotten."""
    records: dict[str, list[Any]] = {}
    for relation in Conversation._meta.get_fields(include_hidden=True):
        if not isinstance(relation, models.ManyToOneRel):
            continue
        model: Any = relation.related_model
        if model not in NOT_AMONG_RECORDS:
            names = [field.name for field in model._meta.fields if isinstance(field, PLAIN_FIELDS)]
            names += getattr(model, "also_exported", ())
            rows = model._base_manager.filter(**{relation.field.name: conversation}).order_by("id")
            records.setdefault(model._meta.db_table, []).extend(rows.values(*names))
    return {table: rows for table, rows in records.items() if rows}


def _attachment(attachment: Attachment) -> dict[str, Any]:
    content = None
    with suppress(FileNotFoundError), attachment.file.open("rb") as file:  # half deleted
        content = base64.b64encode(file.read()).decode()
    fields = _fields(attachment, ["name", "content_type", "size", "text"])
    return {**fields, "content_base64": content}


def _fields(row: models.Model, names: list[str]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
