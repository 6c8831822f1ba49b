"""Queues what an action must send. Each runs in its transaction, with the conversation locked."""

from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from inbox.models import Author, Conversation, Delivery, EventType, Message, Route, Webhook
from inbox.outbox import destinations, queue
from inbox.outbox.outcomes import Problem
from tenants.errors import Conflict
from tenants.lib.after_commit import enqueue
from tenants.models import AgentMode
from tenants.postgres.precompiled import Precompiled

TYPING_TASK = "inbox.outbox.tasks.show_typing"


def message_created(conversation: Conversation, message: Message) -> None:
    if message.private or conversation.archived_at:
        return
    if message.author != Author.CUSTOMER and _is_sent_to(conversation):
        _send_to_customer(conversation, message)
    _tell_webhooks(conversation, EventType.MESSAGE_CREATED, message=message)


def conversation_handed_off(conversation: Conversation) -> None:
    _tell_webhooks(conversation, EventType.HANDED_OFF, payload=_as_it_stands(conversation))


def conversation_resolved(conversation: Conversation) -> None:
    _tell_webhooks(conversation, EventType.RESOLVED, payload=_as_it_stands(conversation))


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
        for part in destinations.customers.parts(message):
            queue.add(conversation, account_id=route.account_id, message=message, payload=part)
        message.delivery = Delivery.PENDING
    else:
        message.delivery = Delivery.FAILED
    message.save(update_fields=["delivery"])


def _tell_webhooks(conversation: Conversation, event: EventType, **fields: Any) -> None:
    for webhook in _active_webhooks(conversation.organization_id):
        if event in webhook.events and webhook.covers_site(conversation.site_id):
            queue.add(conversation, webhook_id=webhook.pk, event=event.value, **fields)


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
