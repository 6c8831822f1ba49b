"""Finds which of our mails a server's report is about."""

from datetime import timedelta

from django.utils import timezone

from inbox.channels.email import copies
from inbox.channels.email.incoming.content import Report
from inbox.channels.email.incoming.threads import dispatches_named
from inbox.channels.events import Inbound, Receipt
from inbox.models import ChannelAccount, Delivery, Dispatch
from inbox.outbox.outcomes import Problem

# Mail servers keep trying for about five days.
BOUNCES_WITHIN = timedelta(days=7)


def meaning_of(
    account: ChannelAccount, inbound: Inbound, report: Report
) -> Inbound | Receipt | None:
    """A report on somebody else's mail is stored like any automatic one."""
    dispatch = _reported_on(account, report)
    if dispatch is None or dispatch.message is None:
        return inbound
    is_an_earlier_attempt = report.reference in dispatch.earlier_ids
    if not report.is_failure or is_an_earlier_attempt:
        return None
    failed_copies = [each for each in report.recipients if each in dispatch.message.cc]
    copies.note_undelivered(dispatch.message.pk, failed_copies)
    if failed_copies and failed_copies == report.recipients:
        return None
    return Receipt(
        external_id=inbound.external_id,
        timestamp=inbound.timestamp,
        recipient_ids=[],
        reference=str(dispatch.reference),
        status=Delivery.FAILED,
        problem=Problem.BOUNCED,
        details=report.reason,
    )


def _reported_on(account: ChannelAccount, report: Report) -> Dispatch | None:
    if report.reference:
        return dispatches_named(account, [report.reference]).filter(account=account).first()
    if report.names_a_mail:
        return None
    # It quotes no header, so it is taken to be about the last mail to that address.
    sent = Dispatch.objects.filter(
        conversation__route__recipient__in=report.recipients,
        organization_id=account.organization_id,
        account=account,
        attempted_at__gt=timezone.now() - BOUNCES_WITHIN,
    )
    return sent.order_by("attempted_at").last()
