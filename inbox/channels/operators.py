"""What operators do on an external channel: send a message again, or send a template."""

import re
import uuid
from datetime import timedelta
from typing import Any, cast

from django.utils.translation import gettext as _

from audit.trail import record
from inbox.access import conversation_for
from inbox.actions import state
from inbox.actions.changing import changing
from inbox.actions.intake import repeated
from inbox.actions.operators import take_over_locked
from inbox.attachments import Upload, check_message
from inbox.channels import calls, deliveries
from inbox.channels.adapter import CallFailed, HasTemplates
from inbox.channels.registry import ADAPTERS
from inbox.models import Author, ChannelAccount, Conversation, Delivery, Message
from inbox.models.message import ABOUT_RATING
from inbox.outbox import publishing, queue
from inbox.outbox.outcomes import explain
from tenants.errors import Conflict, NotFound, Refused, Unavailable
from tenants.lib.text import storable
from tenants.models import Grant

BLANK = re.compile(r"\{\{(\w+)\}\}")
LONGEST_VALUE = 1024
# An older failure has been dealt with some other way, and keeps nobody waiting.
SAME_EPISODE = timedelta(days=1)


def retry(grant: Grant, conversation_id: int, message_id: int) -> Message:
    """Only the parts that did not arrive are sent again."""
    with changing(grant, conversation_id) as conversation:
        message = conversation.messages.filter(id=message_id).first()
        if message is None:
            raise NotFound
        ours = message.dispatches.filter(webhook=None).order_by("id").select_for_update()
        parts = [part for part in ours if deliveries.may_resend(part)]
        if not parts:
            why = _("Only a message that failed, or was never confirmed, can be sent again.")
            raise Conflict("not_failed", why)
        if "template" not in parts[0].payload:
            publishing.require_open_window(conversation)
        route = publishing.require_route(conversation)
        for part in parts:
            # A late failure of the earlier attempt must not pass for this one's.
            part.earlier_ids += [id for id in (str(part.reference), part.external_id) if id]
            part.reference, part.external_id, part.account = uuid.uuid4(), "", route.account
            queue.add_again(part)
        deliveries.sum_up(message)
        in_doubt = conversation.messages.filter(
            delivery__in=[Delivery.FAILED, Delivery.UNKNOWN],
            created_at__gte=message.created_at - SAME_EPISODE,
        ).exclude(activity__in=ABOUT_RATING)
        if not (conversation.has_unanswered or message.activity or in_doubt.exists()):
            conversation.waiting_since = None
        record("message.retried", message, actor=grant.actor, conversation_id=conversation.pk)
    return message


def templates_for(grant: Grant, conversation_id: int, *, afresh: bool) -> list[dict[str, Any]]:
    return templates_of(_account_of(conversation_for(grant, conversation_id)), afresh=afresh)


def templates_of(account: ChannelAccount, *, afresh: bool) -> list[dict[str, Any]]:
    if afresh or not account.templates:
        try:
            calls.fetch_templates(account)
        except CallFailed as failure:
            why = explain(failure.outcome.problem, failure.outcome.code, failure.outcome.details)
            message = _("The templates could not be fetched. %(why)s") % {"why": why}
            raise Unavailable("channel_unavailable", message) from None
    return account.templates


def send_template(
    grant: Grant,
    conversation_id: int,
    name: str,
    language: str = "",
    parameters: dict[str, str] | None = None,
    external_id: str = "",
    file: Upload | None = None,
) -> tuple[Message, bool]:
    """Returns the message and whether it is new. Like any reply, it takes the conversation over."""
    template = _choose(templates_for(grant, conversation_id, afresh=False), name, language)
    files = [file] if file and template.get("file_blank") else []
    values = _fill_in(template, parameters or {}, has_file=bool(files))
    values = {name: grant.organization.without_cards(value) for name, value in values.items()}
    text = BLANK.sub(lambda blank: values[blank[1]], template["text"])
    text = f"{values.get(template.get('file_blank', ''), '')}\n\n{text}".strip()
    check_message(text, files)
    with changing(grant, conversation_id) as conversation:
        first = repeated(grant.organization_id, Author.OPERATOR, external_id)
        if first and first.conversation_id == conversation.pk:
            return first, False
        for each in files:
            cast(HasTemplates, ADAPTERS[conversation.channel]).check_template_file(template, each)
        take_over_locked(conversation, grant)
        state.mark_answered(conversation, conversation.asked_through)
        message = state.add_message(
            conversation,
            Author.OPERATOR,
            text,
            files=files,
            external_id=external_id,
            member=state.member_or_none(grant),
            particulars={"template": template | {"values": values}},
        )
        record("message.replied", message, actor=grant.actor, conversation_id=conversation.pk)
    return message, True


def _account_of(conversation: Conversation) -> ChannelAccount:
    if not isinstance(ADAPTERS.get(conversation.channel), HasTemplates):
        raise Conflict("no_templates", _("This conversation’s channel has no templates."))
    return publishing.require_route(conversation).account


def _choose(templates: list[dict[str, Any]], name: str, language: str) -> dict[str, Any]:
    found = [one for one in templates if one["name"] == name and language in ("", one["language"])]
    if not found:
        raise Refused("unknown_template", _("There is no such approved template."), "name")
    if len(found) > 1:
        raise Refused("required", _("This template has several languages. Name one."), "language")
    return found[0]


def _fill_in(template: dict[str, Any], given: dict[str, str], *, has_file: bool) -> dict[str, str]:
    # WhatsApp refuses line breaks, tabs and runs of spaces in a value.
    values = {name: " ".join(storable(given.get(name, "")).split()) for name in template["blanks"]}
    if file_blank := template.get("file_blank"):
        if has_file:
            del values[file_blank]
        elif not values[file_blank].startswith("https://"):
            message = _("This template needs a file, or an https link to one in “%(name)s”.")
            raise Refused("invalid", message % {"name": file_blank}, "parameters")
    for name, value in values.items():
        if not 0 < len(value) <= LONGEST_VALUE:
            message = _("Fill in “%(name)s”, with at most %(limit)d characters.")
            raise Refused("invalid", message % {"name": name, "limit": LONGEST_VALUE}, "parameters")
    return values
