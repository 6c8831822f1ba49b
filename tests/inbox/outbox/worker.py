"""What the outbox worker does, in this process."""

import threading
from datetime import timedelta

from django.db.models import F

from inbox import outbox_tasks
from inbox.models import Arrival, Dispatch
from inbox.outbox import threads
from tenants.models import Outage


def run_outbox():
    """One sweep. Each thread that it starts goes on until its destination has nothing due."""
    outbox_tasks.sweep()
    finish_requests()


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
            Outage: ["retry_at"],
        }.items():
            model.objects.update(**{name: F(name) - step for name in times})
    run_outbox()
