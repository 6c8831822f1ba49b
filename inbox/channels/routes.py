"""Where answers go, and for how long. Messages come in any order, and the newest decides."""

from datetime import datetime

from inbox.channels.registry import ADAPTERS
from inbox.models import ChannelAccount, Conversation, Identity, Message, Route


def follow(
    conversation: Conversation, account: ChannelAccount, recipient: str, message: Message
) -> None:
    """The caller holds the conversation's lock, and saves it."""
    route = Route.objects.filter(conversation=conversation).first() or Route(
        organization_id=account.organization_id, conversation=conversation
    )
    if route.pk and route.last_sent_at > message.sent_at:
        return
    route.account, route.recipient = account, recipient
    route.last_external_id, route.last_sent_at = message.external_id, message.sent_at
    route.save()
    if window := ADAPTERS[account.kind].reply_window:
        conversation.reply_window_ends_at = message.sent_at + window


def ids_heard_from_since(account: ChannelAccount, ids: list[str], moment: datetime) -> list[str]:
    known = Identity.objects.filter(
        organization_id=account.organization_id,
        channel=account.kind,
        external_id__in=ids,
        contact__conversations__route__last_sent_at__gt=moment,
    )
    found = set(known.values_list("external_id", flat=True))
    return [id for id in ids if id in found]
