"""Queues what an action must send. Each runs in its transaction, with the conversation locked."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from inbox.attachments import Upload
from inbox.models import Author, Conversation, Delivery, EventType, Message, Route, Webhook
from inbox.models.outbox import MESSAGE_UPDATED
from inbox.outbox import destinations, queue
from inbox.outbox.outcomes import Problem
from tenants.errors import Conflict, Refused
from tenants.lib.after_commit import enqueue
from tenants.models import AgentMode
from tenants.postgres.precompiled import Precompiled

TYPING_TASK = "inbox.outbox.tasks.show_typing"


def message_created(conversation: Conversation, message: Message) -> None:
    if message.private or conversation.archived_at:
        return
    has_left_already = bool(message.delivery)
    if message.author != Author.CUSTOMER and _is_sent_to(conversation) and not has_left_already:
        _send_to_customer(conversation, message)
    _tell_webhooks(conversation, EventType.MESSAGE_CREATED, message=message)


def message_updated(conversation: Conversation, message: Message) -> None:
    if not message.private and not conversation.archived_at:
        for webhook in _listening(conversation, EventType.MESSAGE_CREATED):
            queue.add(conversation, webhook_id=webhook.pk, event=MESSAGE_UPDATED, message=message)


def conversation_handed_off(conversation: Conversation) -> None:
    _tell_webhooks(conversation, EventType.HANDED_OFF, payload=_as_it_stands(conversation))


def conversation_resolved(conversation: Conversation) -> None:
    _tell_webhooks(conversation, EventType.RESOLVED, payload=_as_it_stands(conversation))


def target_missed(conversation: Conversation, miss: dict[str, Any]) -> None:
    _tell_webhooks(conversation, EventType.SLA_BREACHED, payload=_as_it_stands(conversation) | miss)


def agent_started(conversation: Conversation) -> None:
    # A draft may wait for hours, and showing that someone types also marks the message as read.
    if _is_sent_to(conversation) and conversation.organization.agent_mode == AgentMode.AUTO:
        enqueue(TYPING_TASK, conversation.organization_id, conversation.pk)


def require_open_window(conversation: Conversation) -> None:
    if not _is_sent_to(conversation):
        return
    require_route(conversation)
    if window_is_closed(conversation):
        message = _(
            "Over 24 hours have passed since the customer’s last message. "
            "Until they write again, only an approved template can be sent."
        )
        raise Conflict("window_closed", message)


def require_sendable(conversation: Conversation, files: Sequence[Upload]) -> None:
    """Refuses a reply that its channel would, while the operator still has it in hand."""
    if conversation.is_imported:
        message = _(
            "This conversation was imported, so a reply here would reach nobody. "
            "You can still add a note."
        )
        raise Conflict("imported", message)
    require_open_window(conversation)
    if _is_sent_to(conversation):
        destinations.customers.check_files(conversation.channel, files)


def require_copies(conversation: Conversation) -> None:
    if not destinations.customers.takes_copies(conversation.channel):
        raise Refused("no_copies", _("Only an e-mail can be sent with copies."), "cc")


def require_route(conversation: Conversation) -> Route:
    routes = Route.objects.select_related("account").filter(account__removed_at=None)
    if route := routes.filter(conversation=conversation).first():
        return route
    raise Conflict("channel_disconnected", str(Problem.DISCONNECTED.label))


def window_is_closed(conversation: Conversation) -> bool:
    ends_at = conversation.reply_window_ends_at
    return ends_at is not None and ends_at <= timezone.now()


def _is_sent_to(conversation: Conversation) -> bool:
    return destinations.customers.sends_on(conversation.channel)


def _send_to_customer(conversation: Conversation, message: Message) -> None:
    route = Route.objects.filter(conversation=conversation).first()
    if route:
        parts = destinations.customers.parts(message)
        for part in parts:
            queue.add(conversation, account_id=route.account_id, message=message, payload=part)
        message.delivery = Delivery.PENDING if parts else ""
    else:
        message.delivery = Delivery.FAILED
    message.save(update_fields=["delivery"])


def _tell_webhooks(conversation: Conversation, event: EventType, **fields: Any) -> None:
    for webhook in _listening(conversation, event):
        queue.add(conversation, webhook_id=webhook.pk, event=event.value, **fields)


def _listening(conversation: Conversation, event: EventType) -> list[Webhook]:
    active = [] if conversation.is_imported else _active_webhooks(conversation.organization_id)
    return [
        each for each in active if event in each.events and each.covers_site(conversation.site_id)
    ]


@Precompiled
def _active_webhooks(organization_id: int) -> QuerySet[Webhook]:
    active = Webhook.objects.filter(organization_id=organization_id, is_active=True)
    return active.only("events", "site_ids")


def _as_it_stands(conversation: Conversation) -> dict[str, Any]:
    """A delivery may come hours later. Like a client key, a webhook gets no handoff summary."""
    reason = conversation.handoff_reason
    return {
        "status": conversation.status,
        "owner": conversation.owner,
        "priority": conversation.priority,
        "handoff": {"reason": reason, "summary": None} if reason else None,
    }
