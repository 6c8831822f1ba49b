"""Due notifications are queued on each of their member's devices, and each device is sent its own.

A device has one request at a time, on a thread of its own, so a stalled service delays nobody
else. If a worker dies, its lease lapses and the push is sent again, in place of the first.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

import structlog
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from inbox.models import Notification, PushSubscription, Way
from inbox.notifications import wording
from inbox.notifications.actions import NEWS_FOR
from inbox.notifications.choices import occasions_for
from inbox.notifications.push import protocol
from inbox.notifications.push.subscriptions import is_logged_in
from inbox.outbox import threads
from tenants.lib import http
from tenants.postgres.functions import across_tenants
from tenants.postgres.pool import outlasting_a_restart
from tenants.scope import tenant

log = structlog.get_logger(__name__)

LEASE = timedelta(seconds=40)
# What comes sooner after a push waits, and goes in one.
GAP = timedelta(seconds=5)
FIRST_RETRY, LONGEST_RETRY = timedelta(seconds=15), timedelta(hours=1)
MOST_ATTEMPTS = 8
MOST_WAITING = 500
GONE = (404, 410)
TRY_LATER = (408, 429)


@dataclass
class Claim:
    subscription: PushSubscription
    alert: dict[str, str]


def send_due() -> None:
    for (organization_id,) in across_tenants("organizations_to_push", timezone.now()):
        with tenant(organization_id):
            queue_on_devices()
    for organization_id, subscription_id in across_tenants("devices_to_push", timezone.now()):
        threads.work_through(organization_id, partial(claim_device, subscription_id), send)


@transaction.atomic
def queue_on_devices() -> None:
    due = Notification.objects.filter(push_due_at__lte=timezone.now()).locked(skip_locked=True)
    by_member = defaultdict(list)
    for member_id, notification_id in due.order_by("id").values_list("member", "id"):
        by_member[member_id].append(notification_id)
    for device in _locked().filter(member__in=by_member).order_by("id"):
        device.waiting_ids = [*device.waiting_ids, *by_member[device.member_id]][-MOST_WAITING:]
        device.save(update_fields=["waiting_ids"])
    due.update(push_due_at=None)


@transaction.atomic
def claim_device(subscription_id: int) -> Claim | None:
    now = timezone.now()
    due = _locked().filter(id=subscription_id, due_at__lte=now).exclude(waiting_ids=[])
    device = due.select_related("member__user", "member__organization").first()
    if device is None:
        return None
    if not is_logged_in(device):
        device.delete()
        return None
    news = _news_for(device) if device.attempts < MOST_ATTEMPTS else []
    device.waiting_ids = [each.pk for each in reversed(news)]
    device.attempts, device.due_at = (device.attempts + 1, now + LEASE) if news else (0, now)
    device.save(update_fields=["waiting_ids", "attempts", "due_at"])
    with wording.in_language_of(device.member):
        return Claim(device, wording.alert_of(device.member, news)) if news else None


def send(claim: Claim) -> None:
    response = None
    try:
        response = protocol.post(claim.subscription, claim.alert)
    except (http.NotConnected, http.NoAnswer) as error:
        log.warning("push_failed", error_type=type(error).__name__)
    if response and response.status >= 300 and response.status not in GONE:
        log.warning("push_failed", status=response.status)
    outlasting_a_restart(lambda: _settle(claim.subscription, response))


@transaction.atomic
def _settle(claimed: PushSubscription, response: http.Response | None) -> None:
    device = _locked().filter(id=claimed.pk, due_at=claimed.due_at).first()
    if device is None:  # it is gone, or another worker has it by now
        return
    if response and response.status in GONE:
        device.delete()
        return
    if response and response.status < 500 and response.status not in TRY_LATER:
        device.waiting_ids = [id for id in device.waiting_ids if id not in claimed.waiting_ids]
        device.attempts, wait = 0, GAP
    else:
        asked = timedelta(seconds=response.retry_after if response else 0)
        wait = min(max(FIRST_RETRY * 2 ** (device.attempts - 1), asked), LONGEST_RETRY)
    device.due_at = timezone.now() + wait
    device.save(update_fields=["waiting_ids", "attempts", "due_at"])


def _news_for(device: PushSubscription) -> list[Notification]:
    waiting = Notification.objects.filter(
        id__in=device.waiting_ids,
        occasion__in=occasions_for(device.member, Way.PUSH),
        created_at__gt=timezone.now() - NEWS_FOR,
    )
    return list(waiting.visible_to(device.member).unseen().in_full())


def _locked() -> QuerySet[PushSubscription]:
    return PushSubscription.objects.select_for_update(of=["self"])
