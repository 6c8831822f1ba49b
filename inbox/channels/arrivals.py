"""A channel's news is written down before it is acknowledged, and then stored by a worker."""

from collections import Counter
from dataclasses import asdict, replace
from datetime import timedelta
from typing import get_args

from django.db import transaction
from django.db.models import BooleanField, Exists, F, Func, JSONField, OuterRef, Q, QuerySet
from django.utils import timezone

from inbox.channels.accounts import ask_for_templates, note_breakage
from inbox.channels.events import Echo, Event, Inbound, Receipt, RemoteFile, Renumbering, Update
from inbox.models import Arrival, Breakage, ChannelAccount, Conversation, HeldFile, Identity, Route
from inbox.outbox.queue import LEASE, LEASE_WITH_FILE
from tenants.lib.after_commit import enqueue
from tenants.postgres.locks import lock
from tenants.postgres.precompiled import Precompiled

STORE_TASK = "inbox.outbox.tasks.store_arrivals"
HEARD_PRECISION = timedelta(minutes=1)

EVENTS = {kind.__name__: kind for kind in get_args(Event)}
HAS_FILE = Q(event__has_key="media_id") & ~Q(event__media_id="")
IS_RECEIPT = Q(event__type=Receipt.__name__)
# How many of each sort are in hand at once, so that neither downloads nor statuses hold up text.
SHARES = {"text": (~HAS_FILE & ~IS_RECEIPT, 3), "file": (HAS_FILE, 6), "receipt": (IS_RECEIPT, 2)}


@transaction.atomic
def accept(account: ChannelAccount, updates: list[Update]) -> None:
    events = [_without_cards(account, event) for update in updates for event in update.events]
    arrivals = Arrival.objects.bulk_create(
        Arrival(
            organization_id=account.organization_id,
            account=account,
            lane=_queue_of(event),
            event={"type": type(event).__name__, **asdict(event)},
        )
        for event in sorted(events, key=lambda event: event.timestamp)
    )
    contents = {id: content for update in updates for id, content in update.contents.items()}
    HeldFile.objects.bulk_create(
        (
            HeldFile(
                organization_id=account.organization_id,
                arrival=each,
                file_id=id,
                content=contents[id],
            )
            for each in arrivals
            for file in each.event.get("files", [])
            if (id := file["id"]) in contents
        ),
        batch_size=1,  # each may be large
    )
    if events:
        enqueue(STORE_TASK, account.organization_id, account.pk)
    _learn_about(account, updates)


def _without_cards(account: ChannelAccount, event: Event) -> Event:
    if not isinstance(event, Inbound):
        return event
    masked = account.organization.without_cards
    clean = replace(
        event, text=masked(event.text), quoted=masked(event.quoted), subject=masked(event.subject)
    )
    if "html" not in event.details:
        return clean
    # Tags and entities can split a number, so a mail that had one keeps no HTML.
    html = masked(event.details["html"]) if clean == event else ""
    return replace(clean, details={**event.details, "html": html})


@transaction.atomic
def claim(account_id: int) -> Arrival | None:
    lock(f"arrivals:{account_id}")
    now = timezone.now()
    theirs = Arrival.objects.filter(account_id=account_id)
    earlier = theirs.filter(id__lt=OuterRef("id"), message=None, is_stuck=False)
    # A message that has two of someone's ids is what shows them to be one person. So it is stored
    # in turn with those that have only the second.
    ahead = [
        earlier.filter(lane=OuterRef("lane")),
        earlier.filter(
            _has_id(F("event"), OuterRef("lane")) | _has_id(OuterRef("event"), F("lane"))
        ),
    ]
    due = theirs.filter(*(~Exists(each) for each in ahead), due_at__lte=now).order_by("id")
    in_hand = Counter(map(_sort_of, theirs.filter(is_claimed=True, due_at__gt=now)))
    full = [is_of_sort for sort, (is_of_sort, share) in SHARES.items() if in_hand[sort] >= share]
    due = due.filter(*(~is_of_sort for is_of_sort in full))
    arrival = due.select_for_update(skip_locked=True).first()
    if arrival:
        arrival.is_claimed, arrival.attempts = True, min(arrival.attempts + 1, 1000)
        arrival.due_at = now + (LEASE_WITH_FILE if _sort_of(arrival) == "file" else LEASE)
        arrival.save(update_fields=["is_claimed", "attempts", "due_at"])
    return arrival


def postpone(arrival: Arrival, *, seconds: int) -> None:
    # An update, since its message may have been erased meanwhile.
    due_at = timezone.now() + timedelta(seconds=seconds)
    same = Arrival.objects.filter(id=arrival.pk)
    same.update(
        message_id=arrival.message_id,
        event=arrival.event,
        is_stuck=arrival.is_stuck,
        is_claimed=False,
        due_at=due_at,
    )


def is_behind(arrival: Arrival, lanes: list[str]) -> bool:
    """Whether an earlier arrival in one of those queues is yet to be stored."""
    unstored = Arrival.objects.filter(account_id=arrival.account_id, message=None)
    return unstored.filter(lane__in=lanes, id__lt=arrival.pk, is_stuck=False).exists()


def has_unstored_echo(conversation: Conversation) -> bool:
    """Whether the team has written to this customer elsewhere, and it is not in the thread yet."""
    sender_ids = {
        id for echo in _unstored_echoes(conversation.pk) for id in echo.event["sender_ids"]
    }
    if not sender_ids:
        return False
    theirs = Identity.objects.filter(contact_id=conversation.contact_id)
    return theirs.filter(channel=conversation.channel, external_id__in=sender_ids).exists()


@Precompiled
def _unstored_echoes(conversation_id: int) -> QuerySet[Arrival]:
    """To anyone, from the account that this conversation's replies leave from."""
    return Arrival.objects.filter(
        account__in=Route.objects.filter(conversation_id=conversation_id).values("account"),
        event__type=Echo.__name__,
        message=None,
        is_stuck=False,
    ).only("event")


def event_of(arrival: Arrival) -> Event:
    fields = dict(arrival.event)
    if "files" in fields:
        fields["files"] = [RemoteFile(**file) for file in fields["files"]]
    return EVENTS[fields.pop("type")](**fields)


def _has_id(event: F, sender_id: F) -> Q:
    ids = Func(event, template="(%(expressions)s -> 'sender_ids')", output_field=JSONField())
    return Q(Func(ids, sender_id, function="jsonb_exists", output_field=BooleanField()))


def _sort_of(arrival: Arrival) -> str:
    if arrival.event["type"] == Receipt.__name__:
        return "receipt"
    return "file" if arrival.event.get("media_id") else "text"


def _queue_of(event: Event) -> str:
    if isinstance(event, Inbound):
        return event.sender_ids[0]
    # What comes from a new number waits until the number is known to be theirs.
    return event.new_ids[0] if isinstance(event, Renumbering) else event.external_id


def note_heard_from(account: ChannelAccount) -> None:
    _learn_about(account, [Update(account_id="")])


def _learn_about(account: ChannelAccount, updates: list[Update]) -> None:
    now, latest = timezone.now(), updates[-1]
    told = {"parent_id": latest.parent_id, "address": latest.address}
    news = {
        name: value for name, value in told.items() if value not in ("", getattr(account, name))
    }
    if news or not account.last_heard_at or now - account.last_heard_at > HEARD_PRECISION:
        ChannelAccount.objects.filter(id=account.pk).update(last_heard_at=now, **news)
    account.parent_id = latest.parent_id or account.parent_id
    if account.breakage == Breakage.APP_SECRET:  # this news was signed with it
        note_breakage(account, "")
    if "parent_id" in news or any(update.templates_changed for update in updates):
        ask_for_templates(account)
