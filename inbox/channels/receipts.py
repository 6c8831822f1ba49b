"""Finds the dispatch that a status is about. The caller has opened a transaction."""

import uuid
from dataclasses import asdict

from django.db.models import Q, QuerySet

from inbox.channels.events import Receipt
from inbox.models import ChannelAccount, Conversation, Delivery, Dispatch
from inbox.outbox import progress
from inbox.outbox.outcomes import Outcome

EARLY_RECEIPTS_KEPT = 20


def apply_receipt(account: ChannelAccount, receipt: Receipt) -> None:
    ours = Dispatch.objects.filter(organization_id=account.organization_id, account=account)
    named = _named_by(ours, receipt)
    in_flight = ours.filter(
        is_claimed=True,
        due_at__isnull=False,
        conversation__contact__identities__channel=account.kind,
        conversation__contact__identities__external_id__in=receipt.recipient_ids,
    )
    # The send may return between the first two looks, hence the third.
    found = named.first() or (None if receipt.reference else in_flight.first() or named.first())
    if found is None:
        return  # sent by another program, or erased, or old news of one that was sent again
    conversation = Conversation.objects.locked().filter(id=found.conversation_id).first()
    if conversation is None:
        return
    news = Outcome(
        Delivery(receipt.status),
        receipt.problem,
        receipt.code,
        receipt.external_id,
        details=receipt.details,
    )
    if dispatch := named.filter(conversation=conversation).select_for_update().first():
        progress.advance(conversation, dispatch, news)
    elif not receipt.reference:
        for dispatch in ours.filter(id=found.pk, is_claimed=True).select_for_update():
            dispatch.early_receipts = [*dispatch.early_receipts, asdict(news)][
                -EARLY_RECEIPTS_KEPT:
            ]
            dispatch.save(update_fields=["early_receipts"])


def _named_by(ours: QuerySet[Dispatch], receipt: Receipt) -> QuerySet[Dispatch]:
    try:
        named = Q(reference=uuid.UUID(receipt.reference))
    except ValueError:
        named = Q(external_id=receipt.external_id) & ~Q(external_id="")
    # Proof that an earlier attempt arrived counts too, and stops a resend that has not yet left.
    if receipt.status in (Delivery.DELIVERED, Delivery.READ):
        named |= Q(earlier_ids__overlap=[receipt.reference, receipt.external_id]) & ~Q(
            earlier_ids=[]
        )
    return ours.filter(named)
