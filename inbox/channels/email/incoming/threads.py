"""Which thread a mail belongs to.

A conversation is found by its thread and its contact together, and replies go only to that
contact. So a stranger who names a thread's Message-ID gets a conversation of their own.
"""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from inbox.channels.email.incoming.details import Details
from inbox.channels.email.incoming.head import topic_of
from inbox.channels.email.own_ids import OUR_THREAD, reference_in
from inbox.channels.events import Inbound
from inbox.models import Channel, ChannelAccount, Conversation, Dispatch, Mail
from tenants.lib.text import fold

SAME_SUBJECT_WITHIN = timedelta(days=30)
SUBJECTS_COMPARED = 100


def thread_of(account: ChannelAccount, inbound: Inbound) -> tuple[str, int | None]:
    """The thread's id, and the conversation that it was found by."""
    details = Details(**inbound.details)
    on_site = Conversation.objects.filter(site_id=account.site_id, channel=Channel.EMAIL)
    theirs = on_site.filter(
        contact__identities__channel=Channel.EMAIL,
        contact__identities__external_id=inbound.sender_ids[0],
    )
    found = (
        _referred_to(account, details.references, theirs)
        or theirs.filter(thread_id__in=details.references).order_by("id").last()
        or _referred_to(account, details.references, on_site)
        or _with_same_subject(inbound.subject, _answered(theirs) if details.references else theirs)
    )
    if found:
        return found.thread_id, found.pk
    is_id_reused = not details.references and _mails(account, [details.message_id], theirs).exists()
    return inbound.external_id if is_id_reused else inbound.thread_id, None


def dispatches_named(account: ChannelAccount, references: list[str]) -> QuerySet[Dispatch]:
    ours = Dispatch.objects.filter(
        organization_id=account.organization_id, account__kind=Channel.EMAIL
    )
    resent = ours.exclude(earlier_ids=[]).filter(earlier_ids__overlap=references)
    return ours.filter(reference__in=references) | resent


def _referred_to(
    account: ChannelAccount, message_ids: list[str], among: QuerySet[Conversation]
) -> Conversation | None:
    """Ours come first, since other programs may reuse an id."""
    references = list(filter(None, map(reference_in, message_ids)))
    sent = dispatches_named(account, references).filter(conversation__in=among)
    latest = sent.order_by("id").last() or _mails(account, message_ids, among).order_by("id").last()
    return latest.conversation if latest else None


def _mails(
    account: ChannelAccount, message_ids: list[str], among: QuerySet[Conversation]
) -> QuerySet[Mail]:
    named = Mail.objects.filter(
        organization_id=account.organization_id, internet_id__in=filter(None, message_ids)
    )
    return named.filter(conversation__in=among).defer("html")


def _answered(theirs: QuerySet[Conversation]) -> QuerySet[Conversation]:
    """Those that we wrote in and whose start we have, so that an unknown id may be ours."""
    began = Mail.objects.filter(conversation=OuterRef("id"), references="")
    replied = Dispatch.objects.filter(conversation=OuterRef("id"), webhook=None)
    return theirs.filter(Exists(began) | Q(thread_id__startswith=OUR_THREAD), Exists(replied))


def _with_same_subject(subject: str, theirs: QuerySet[Conversation]) -> Conversation | None:
    """For a reply whose program sends no references, or whose provider replaced our Message-ID."""
    topic = topic_of(subject)
    if not topic or topic == subject:
        return None
    recent = theirs.filter(last_message_at__gt=timezone.now() - SAME_SUBJECT_WITHIN)
    newest = recent.order_by("-last_message_at")[:SUBJECTS_COMPARED]
    return next((each for each in newest if fold(topic_of(each.subject)) == fold(topic)), None)
