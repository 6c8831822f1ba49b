"""The `outbox` worker's tasks. Each finds its work in PostgreSQL, and `sweep` redoes a lost one."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from celery import shared_task
from django.utils import timezone

from inbox.channels import arrivals, calls, deliveries, polling, storing
from inbox.channels.adapter import CLOSING_SOON
from inbox.chat.mail import sending as visitor_mail
from inbox.live.events import announce
from inbox.models import ChannelAccount, Conversation
from inbox.outbox import queue, sending, threads
from inbox.webhooks import actions as webhooks
from tenants.access import organization_ids
from tenants.postgres.functions import across_tenants
from tenants.scope import tenant

WINDOW_CHECK_OVERLAP = timedelta(seconds=90)


def _outbox_task(function: Callable[..., None]) -> Any:
    # The name routes it to its worker, and is stored in beat's schedule and in queued tasks.
    return shared_task(function, name=f"inbox.outbox.tasks.{function.__name__}")


@_outbox_task
def send_due(organization_id: int, webhook_id: int | None, account_id: int | None) -> None:
    threads.work_through(
        organization_id, lambda: queue.claim(webhook_id, account_id), sending.attempt
    )


@_outbox_task
def store_arrivals(organization_id: int, account_id: int) -> None:
    threads.work_through(organization_id, lambda: arrivals.claim(account_id), storing.store)


@_outbox_task
def show_typing(organization_id: int, conversation_id: int) -> None:
    threads.start(organization_id, calls.show_typing, conversation_id)


@_outbox_task
def fetch_templates(organization_id: int, account_id: int) -> None:
    threads.start(organization_id, calls.fetch_templates_quietly, account_id)


@_outbox_task
def sweep() -> None:
    """Also the timer for retries."""
    now = timezone.now()
    for account in across_tenants("accounts_with_arrivals", now):
        store_arrivals(*account)
    polled = polling.polled_kinds()
    for organization_id, account_id in across_tenants("accounts_to_poll", now, polled):
        threads.work_through(organization_id, partial(polling.claim, account_id), polling.poll)
    for destination in across_tenants("due_destinations", now):
        send_due(*destination)
    for organization_id, dispatch_id in across_tenants("unconfirmed_dispatches", now):
        with tenant(organization_id):
            deliveries.alert_unconfirmed(dispatch_id)


@_outbox_task
def announce_windows() -> None:
    """Open inboxes redraw only when told, and a window closes without any event."""
    for moment in (timezone.now(), timezone.now() + CLOSING_SOON):
        ending = across_tenants("windows_ending", moment - WINDOW_CHECK_OVERLAP, moment)
        for organization_id, conversation_id in ending:
            with tenant(organization_id):
                for conversation in Conversation.objects.filter(id=conversation_id):
                    announce(conversation)


@_outbox_task
def mail_visitors() -> None:
    visitor_mail.send_due()


@_outbox_task
def tidy_up() -> None:
    for organization_id in organization_ids():
        with tenant(organization_id):
            webhooks.prune(organization_id)
            accounts = ChannelAccount.objects.filter(organization_id=organization_id)
            for account in accounts.filter(removed_at=None):
                threads.start(organization_id, calls.check_account, account.pk)
