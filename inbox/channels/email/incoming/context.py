"""What a mail means beside what is already stored, and what is kept of it for later ones."""

from dataclasses import replace
from datetime import timedelta

from django.db.models import Count, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from inbox.channels.email import copies
from inbox.channels.email.incoming import bounces, threads
from inbox.channels.email.incoming.automatic import Origin, is_same_domain
from inbox.channels.email.incoming.content import Report
from inbox.channels.email.incoming.details import Details
from inbox.channels.email.incoming.head import topic_of
from inbox.channels.email.own_ids import is_begun_by_us, reference_in
from inbox.channels.events import Inbound, Receipt
from inbox.models import Author, Channel, ChannelAccount, Conversation, Dispatch, Mail, Message
from inbox.models.message import ABOUT_RATING

# An auto-responder that carries no mark of one is stopped by these, in mails a day.
AUTOMATIC_MAILS_PER_THREAD = 5
AUTOMATIC_MAILS_PER_ADDRESS = 10


def in_context(account: ChannelAccount, inbound: Inbound) -> Inbound | Receipt | None:
    # A mail to two mailboxes is one message, unless they are of different sites.
    inbound = replace(inbound, external_id=f"mail:{account.site_id}:{inbound.external_id}")
    if account.options.get("distrust_senders"):  # its topmost header may be the sender's own
        inbound = replace(inbound, is_vouched=False)
    details = Details(**inbound.details)
    reference = reference_in(details.message_id)
    if reference and threads.dispatches_named(account, [reference]).exists():
        return None  # our own reply, which a filter or a copy has put in the inbox
    if details.report:
        return bounces.meaning_of(account, inbound, Report(**details.report))
    thread_id, previous_id = threads.thread_of(account, inbound)
    inbound = replace(
        inbound, thread_id=thread_id, details=inbound.details | {"previous_id": previous_id}
    )
    if _is_from_the_shop(account, inbound, details):
        why = _("This e-mail is from your own address or site. The customer may be named in it.")
        return replace(inbound, wants_answer=True, for_a_person=why)
    return replace(
        inbound, for_a_person=inbound.for_a_person or _why_not_the_ai(account, inbound, thread_id)
    )


def _is_from_the_shop(account: ChannelAccount, inbound: Inbound, details: Details) -> bool:
    """As from a contact form that sets no Reply-To."""
    ours = _own_addresses(account)
    if details.origin == Origin.NO_REPLY:
        return any(is_same_domain(inbound.reply_to, each) for each in ours)
    return inbound.wants_answer and inbound.reply_to in ours


def remember(message: Message, inbound: Inbound) -> None:
    conversation, details = message.conversation, Details(**inbound.details)
    ours = _own_addresses(conversation)
    cc = copies.usable([each for each in details.cc if each not in (*ours, inbound.reply_to)])
    is_first = not is_begun_by_us(conversation.thread_id) and not conversation.mails.exists()
    if is_first:
        # Only the first mail's count. Anyone could forge a later one, to be sent the replies.
        conversation.cc = cc
        if details.previous_id != conversation.pk:
            conversation.previous_id = conversation.previous_id or details.previous_id
    noted = {
        "subject": inbound.subject if _is_news(inbound, conversation, is_first) else "",
        "cc": cc,
        "from": details.sender if details.sender != inbound.reply_to else "",
        "is_automatic": not inbound.wants_answer,
        "warning": inbound.for_a_person if inbound.for_a_person not in message.text else "",
        "has_html": bool(details.html),
    }
    message.particulars = {name: value for name, value in noted.items() if value}
    message.save(update_fields=["particulars"])
    Mail.objects.create(
        organization_id=message.organization_id,
        conversation=conversation,
        message=message,
        internet_id=details.message_id,
        references=" ".join(details.references),
        subject=inbound.subject,
        sender=details.sender,
        is_vouched=inbound.is_vouched,
        html=details.html,
    )


def _is_news(inbound: Inbound, conversation: Conversation, is_first: bool) -> bool:
    """Whether its sender wrote the subject, and did not just inherit it by replying."""
    if topic_of(inbound.subject) != inbound.subject:
        return False
    return is_first or inbound.subject != conversation.subject


def _own_addresses(row: ChannelAccount | Conversation) -> list[str]:
    mailboxes = ChannelAccount.objects.filter(
        organization_id=row.organization_id, kind=Channel.EMAIL, removed_at=None
    )
    return list(mailboxes.values_list("external_id", flat=True))


def _why_not_the_ai(account: ChannelAccount, inbound: Inbound, thread_id: str) -> str:
    is_a_reply = topic_of(inbound.subject) != inbound.subject
    if not inbound.text and (is_a_reply or not inbound.subject) and not inbound.files:
        return _("Nothing new was found in this e-mail.")
    automatic = Dispatch.objects.filter(
        account__kind=Channel.EMAIL,
        conversation__contact__identities__organization_id=account.organization_id,
        conversation__contact__identities__channel=Channel.EMAIL,
        conversation__contact__identities__external_id=inbound.sender_ids[0],
        message__author__in=[Author.AI, Author.SYSTEM],
        message__member=None,
        created_at__gt=timezone.now() - timedelta(days=1),
    ).exclude(message__activity__in=ABOUT_RATING)
    sent = automatic.aggregate(
        all=Count("id"), here=Count("id", filter=Q(conversation__thread_id=thread_id))
    )
    if sent["here"] >= AUTOMATIC_MAILS_PER_THREAD or sent["all"] >= AUTOMATIC_MAILS_PER_ADDRESS:
        return _("This address has had many automatic replies today, and may be a machine.")
    return ""
