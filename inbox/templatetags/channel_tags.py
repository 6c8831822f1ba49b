from typing import Any

from django import template
from django.db.models import Q, QuerySet
from django.utils import timezone

from inbox.channels.adapter import CLOSING_SOON
from inbox.channels.registry import ADAPTERS
from inbox.models import Author, Channel, ChannelAccount, Conversation, Message, Route
from inbox.outbox import destinations
from inbox.outbox.outcomes import explain
from tenants.models import Grant

register = template.Library()

LIVE_DELIVERIES = 50
CHANNEL_LABELS = dict(Channel.choices)
CHANNEL_ICONS = {"api": "code", "chat": "message-square", "imported": "archive"}


@register.filter
def channel_icon(channel: str) -> str:
    return (
        ADAPTERS[channel].icon
        if channel in ADAPTERS
        else CHANNEL_ICONS.get(channel, "message-square")
    )


@register.filter
def channel_label(conversation: Conversation) -> str:
    # Not `get_channel_display`, which translates every choice for each row.
    channel = conversation.channel
    return getattr(ADAPTERS.get(channel), "label", None) or str(
        CHANNEL_LABELS.get(channel, channel)
    )


@register.filter
def window(conversation: Conversation) -> str:
    ends_at, now = conversation.reply_window_ends_at, timezone.now()
    if ends_at is None or ends_at > now + CLOSING_SOON:
        return ""
    return "closing" if ends_at > now else "closed"


@register.filter
def delivery_problem(message: Message) -> str:
    particulars = message.particulars or {}
    return explain(
        particulars.get("problem", ""), particulars.get("code"), particulars.get("details", "")
    )


@register.simple_tag
def recent_deliveries(conversation: Conversation) -> list[Message]:
    if conversation.channel not in ADAPTERS:
        return []
    sent = conversation.messages.exclude(delivery="").defer("text").order_by("-id")
    return list(sent[:LIVE_DELIVERIES])


@register.simple_tag
def account_of(conversation: Conversation) -> ChannelAccount | None:
    if conversation.channel not in ADAPTERS:
        return None
    route = Route.objects.select_related("account").filter(conversation=conversation).first()
    return route.account if route else None


@register.simple_tag
def next_template_id(conversation: Conversation) -> str:
    """The same until one is sent, so a double click sends once and a redraw keeps what is typed."""
    sent = conversation.messages.filter(author=Author.OPERATOR, particulars__has_key="template")
    return f"template:{conversation.pk}:{sent.count()}"


@register.simple_tag
def broken_accounts(grant: Grant) -> QuerySet[ChannelAccount]:
    accounts = ChannelAccount.objects.visible_to(grant).with_stuck_arrivals().defer("templates")
    return accounts.filter(~Q(breakage="") | Q(has_stuck_arrivals=True))


@register.simple_tag(takes_context=True)
def callback_url(context: Any, account: ChannelAccount) -> str:
    return str(context["request"].build_absolute_uri(account.webhook_path))


@register.filter
def takes_copies(conversation: Conversation) -> bool:
    return destinations.customers.takes_copies(conversation.channel)
