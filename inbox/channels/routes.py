"""Where answers go, and for how long. Messages come in any order, and the newest decides."""

from datetime import UTC, datetime

from django.utils import timezone

from inbox.channels.registry import ADAPTERS
from inbox.models import ChannelAccount, Conversation, Identity, Message, Route
from inbox.models.contact import FORMER

NEVER = datetime.fromtimestamp(0, UTC)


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


def start(conversation: Conversation, account: ChannelAccount, recipient: str) -> None:
    """For a conversation that the team began. No reply window opens until the customer writes."""
    if Route.objects.filter(conversation=conversation).exists():
        return
    place = {"organization_id": account.organization_id, "conversation": conversation}
    Route.objects.create(**place, account=account, recipient=recipient, last_sent_at=NEVER)
    if ADAPTERS[account.kind].reply_window:
        conversation.reply_window_ends_at = timezone.now()


def former_ids(account: ChannelAccount, ids: list[str], moment: datetime) -> list[str]:
    """For a message that was written before its sender gave that number up.

    Only the first id counts, since a stranger may have the number under another user id.
    """
    former = Identity.objects.filter(
        organization_id=account.organization_id,
        channel=account.kind,
        external_id=FORMER + ids[0],
        given_up_at__gte=moment,
    )
    return list(former.values_list("external_id", flat=True))
