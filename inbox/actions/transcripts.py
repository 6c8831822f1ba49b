"""A conversation as plain text, to keep or to give to its customer."""

import textwrap
from collections.abc import Container

from django.http import HttpResponse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from audit.trail import record
from inbox.access import conversation_for
from inbox.answers.titles import titles_kept_from, without_titles
from inbox.models import Author, Conversation, Delivery, Kind, Message
from inbox.models.blanks import name_for_customers
from tenants.errors import Forbidden
from tenants.lib.zones import name_of_zone
from tenants.models import Grant, Role


def download(grant: Grant, conversation_id: int, *, with_notes: bool = False) -> HttpResponse:
    """In the current language and time zone."""
    conversation = conversation_for(grant, conversation_id)
    if with_notes and not grant.has_role(Role.OPERATOR):
        raise Forbidden("wrong_role", _("Notes are for operators."), "notes")
    text = _transcript(conversation, with_notes)
    record("conversation.transcribed", conversation, actor=grant.actor, with_notes=with_notes)
    name = _("conversation-%(id)d-with-notes.txt") if with_notes else _("conversation-%(id)d.txt")
    headers = {
        "Content-Disposition": content_disposition_header(True, name % {"id": conversation.pk}),
        "Cache-Control": "private, no-store",
    }
    return HttpResponse(text, "text/plain; charset=utf-8", headers=headers)


def _transcript(conversation: Conversation, with_notes: bool) -> str:
    messages = conversation.messages.filter(kind__in=[Kind.TEXT, Kind.NOTICE], is_removed=False)
    if not with_notes:
        messages = messages.filter(private=False)
    detailed = messages.select_related("member__user").prefetch_related("attachments")
    withheld = () if with_notes else titles_kept_from(conversation.contact)
    entries = (
        _entry(conversation, each, withheld) for each in detailed.order_by("id").iterator(500)
    )
    return "\n\n".join([_heading(conversation), *entries]) + "\n"


def _heading(conversation: Conversation) -> str:
    lines = [
        _("Conversation %(number)s with %(name)s")
        % {"number": conversation, "name": conversation.contact},
        conversation.subject,
        f"{conversation.organization.name} · {conversation.get_channel_display()}",
        _("Time zone: %(zone)s") % {"zone": name_of_zone(timezone.get_current_timezone_name())},
    ]
    return "\n".join(_one_line(line) for line in lines if line)


def _entry(conversation: Conversation, message: Message, withheld: Container[str]) -> str:
    heading = [
        date_format(timezone.localtime(message.sent_at), "SHORT_DATETIME_FORMAT"),
        _author(conversation, message),
        _("Private note") if message.private else "",
        message.get_delivery_display() if message.delivery == Delivery.FAILED else "",
    ]
    content = without_titles(
        _content(message), () if message.author == Author.CUSTOMER else withheld
    )
    # Indented, so that nobody's words can pass for the start of another message.
    body = textwrap.indent("\n".join(content.splitlines()), "    ")
    return f"{_one_line(' · '.join(filter(None, heading)))}\n{body}"


def _content(message: Message) -> str:
    files = [_("[File: %(name)s]") % {"name": each.name} for each in message.attachments.all()]
    return "\n".join(filter(None, [message.about and f"> {message.about}", message.text, *files]))


def _author(conversation: Conversation, message: Message) -> str:
    if message.author == Author.CUSTOMER:
        return str(conversation.contact)
    if message.author == Author.AI and message.kind == Kind.TEXT:
        return _("AI")
    name = name_for_customers(message.member) or (message.particulars or {}).get("author")
    return str(name or conversation.organization.name)


def _one_line(text: str) -> str:
    return " ".join(text.split())
