"""What the outbox worker does, in this process."""

import threading
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from inbox.models import Arrival, Dispatch
from inbox.outbox import tasks, threads
from tenants.postgres.functions import across_tenants

SWEEPS = ("accounts_with_arrivals", "due_destinations", "unconfirmed_dispatches")


def run_outbox():
    """Until nothing is due that was due at the start, or has fallen due by moving up a line."""
    started = timezone.now()
    while True:
        tasks.sweep()
        finish_requests()
        if not any(across_tenants(sweep, started) for sweep in SWEEPS):
            return


def finish_requests():
    for thread in threading.enumerate():
        if thread.name == threads.NAME:
            thread.join()


def let_pass(tenant, **duration):
    """Moves everything in the outbox into the past, and runs what is then due."""
    step = timedelta(**duration)
    with tenant.scope():
        for model, times in {
            Dispatch: ["due_at", "alert_at", "queued_at"],
            Arrival: ["due_at", "created_at"],
        }.items():
            model.objects.update(**{name: F(name) - step for name in times})
    run_outbox()
