"""What admins do to webhooks and their deliveries."""

import base64
import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.trail import SYSTEM, apply_changes, record
from inbox.access import lock_for
from inbox.models import Delivery, Dispatch, EventType, Webhook
from inbox.outbox import queue
from inbox.outbox.target_urls import check_url as check_url
from tenants.errors import Conflict, NotFound
from tenants.lib.secrets import encrypt
from tenants.models import Grant, ServiceKind
from tenants.outages.breaker import Breaker
from tenants.postgres.locks import lock

MAX_WEBHOOKS = 20
DELIVERIES_KEPT = timedelta(days=30)
FORMER_SECRET_KEPT = timedelta(days=1)
PRUNING_BATCH = 2000


def webhook_for(grant: Grant, webhook_id: int) -> Webhook:
    if webhook := Webhook.objects.visible_to(grant).filter(id=webhook_id).first():
        return webhook
    raise NotFound


def deliveries_for(grant: Grant) -> QuerySet[Dispatch]:
    deliveries = Dispatch.objects.filter(webhook__in=Webhook.objects.visible_to(grant))
    if grant.site_ids is None:
        return deliveries
    return deliveries.filter(conversation__site__in=grant.site_ids)  # it may once have had more


def check_room(grant: Grant) -> None:
    existing = Webhook.objects.filter(organization_id=grant.organization_id, removed_at=None)
    if existing.count() >= MAX_WEBHOOKS:
        message = _("An organization may have %(limit)d webhooks.") % {"limit": MAX_WEBHOOKS}
        raise Conflict("too_many_webhooks", message)


@transaction.atomic
def create(
    grant: Grant, url: str, events: Sequence[str] = (), site_ids: Sequence[int] = ()
) -> tuple[Webhook, str]:
    """It reaches no further than whoever makes it. Returns its secret, this once."""
    check_url(url)
    lock(f"webhooks:{grant.organization_id}")
    check_room(grant)
    secret = _new_secret()
    webhook = Webhook.objects.create(
        organization_id=grant.organization_id,
        url=url,
        events=_each_once(events or EventType.values),
        sealed_secret=encrypt(secret),
        site_ids=sorted(set(site_ids)) or grant.site_ids,
        classifications=grant.classifications,
    )
    record("webhook.created", webhook, actor=grant.actor, host=urlsplit(url).hostname)
    return webhook, secret


@transaction.atomic
def change(grant: Grant, webhook_id: int, values: dict[str, Any]) -> Webhook:
    webhook = _locked(grant, webhook_id)
    check_url(values.get("url", webhook.url))
    if "events" in values:
        values["events"] = _each_once(values["events"])
    if "site_ids" in values:
        values["site_ids"] = sorted(set(values["site_ids"])) or grant.site_ids
    if changes := apply_changes(webhook, values):
        webhook.save(update_fields=list(changes))
        _forget_failures(webhook)
        # A URL's path and query often hold a secret.
        host = urlsplit(webhook.url).hostname
        record("webhook.changed", webhook, actor=grant.actor, fields=list(changes), host=host)
    return webhook


@transaction.atomic
def replace_secret(grant: Grant, webhook_id: int) -> tuple[Webhook, str]:
    webhook, secret = _locked(grant, webhook_id), _new_secret()
    webhook.former_secret, webhook.sealed_secret = webhook.sealed_secret, encrypt(secret)
    webhook.former_secret_until = timezone.now() + FORMER_SECRET_KEPT
    webhook.save(update_fields=["sealed_secret", "former_secret", "former_secret_until"])
    record("webhook.secret_replaced", webhook, actor=grant.actor)
    return webhook, secret


@transaction.atomic
def remove(grant: Grant, webhook_id: int) -> None:
    webhook = _locked(grant, webhook_id)
    webhook.is_active, webhook.removed_at, webhook.sealed_secret = False, timezone.now(), ""
    webhook.former_secret, webhook.former_secret_until = "", None
    webhook.save()
    _forget_failures(webhook)
    record("webhook.deleted", webhook, actor=grant.actor)


def _forget_failures(webhook: Webhook) -> None:
    Breaker.of(ServiceKind.WEBHOOK, webhook).forget()


@transaction.atomic
def turn_off(webhook: Webhook) -> None:
    if Webhook.objects.filter(id=webhook.pk, url=webhook.url, is_active=True).update(
        is_active=False
    ):
        record("webhook.changed", webhook, actor=SYSTEM, fields=["is_active"])


@transaction.atomic
def resend(grant: Grant, delivery_id: int) -> Dispatch:
    """Under the same webhook-id. One that waits for its next attempt gets it now."""
    wanted = deliveries_for(grant).filter(id=delivery_id)
    for conversation_id in wanted.values_list("conversation_id", flat=True):
        lock_for(grant, conversation_id)
    dispatch = wanted.select_for_update(of=["self"]).first()
    if dispatch is None:
        raise NotFound
    if not (dispatch.webhook and dispatch.webhook.is_active):
        raise Conflict("webhook_off", _("Turn the webhook on first."))
    if dispatch.status != Delivery.PENDING:
        queue.add_again(dispatch)
    elif dispatch.due_at and not dispatch.is_claimed:
        queue.make_due(dispatch)
    record("webhook.resent", dispatch, actor=grant.actor, webhook_id=dispatch.webhook_id)
    return dispatch


def prune(organization_id: int) -> None:
    now = timezone.now()
    ours = Webhook.objects.filter(organization_id=organization_id)
    removed = ours.filter(removed_at__lt=now - timedelta(hours=1))
    old = Q(queued_at__lt=now - DELIVERIES_KEPT) & ~Q(status=Delivery.PENDING)
    unwanted = Dispatch.objects.filter(old | Q(webhook__in=removed), webhook__in=ours)
    while Dispatch.objects.filter(id__in=unwanted.values("id")[:PRUNING_BATCH]).delete()[0]:
        pass
    removed.delete()


def _locked(grant: Grant, webhook_id: int) -> Webhook:
    visible = Webhook.objects.visible_to(grant).select_for_update(no_key=True)
    if webhook := visible.filter(id=webhook_id).first():
        return webhook
    raise NotFound


def _each_once(events: Sequence[str]) -> list[str]:
    return [event for event in EventType.values if event in events]


def _new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
