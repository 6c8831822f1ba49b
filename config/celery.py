import os
from typing import Any

from celery import Celery, signals
from celery.schedules import crontab
from django_structlog.celery.steps import DjangoStructLogInitStep

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("balcao")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.steps["worker"].add(DjangoStructLogInitStep)
app.autodiscover_tasks(["agents", "inbox", "inbox.routing", "retrieval", "tenants.accounts"])
app.autodiscover_tasks(["config.ops.backups"])
app.autodiscover_tasks(["inbox.notifications", "tenants.outages"])
app.autodiscover_tasks(["config.admin.dashboard"])
app.autodiscover_tasks(["inbox"], related_name="outbox_tasks")

# Frequent sweeps expire, so that they do not pile up while no worker runs.
app.conf.beat_schedule = {
    "Find overdue replies": {
        "task": "agents.tasks.sweep_replies",
        "schedule": 3,
        "options": {"expire_seconds": 10},
    },
    "Find stalled documents": {
        "task": "retrieval.tasks.process_documents",
        "schedule": 10,
        "options": {"expire_seconds": 30},
    },
    "Sync websites": {
        "task": "retrieval.tasks.sync_sources",
        "schedule": 10,
        "options": {"expire_seconds": 30},
    },
    "Find stalled test cases and new knowledge gaps": {
        "task": "agents.tasks.sweep_learning",
        "schedule": 10,
        "options": {"expire_seconds": 30},
    },
    "End snoozes and resolve silent conversations": {
        "task": "inbox.tasks.keep_time",
        "schedule": 5,
        "options": {"expire_seconds": 30},
    },
    "Assign waiting conversations and tell of missed targets": {
        "task": "inbox.routing.tasks.sweep",
        "schedule": 2,
        "options": {"expire_seconds": 10},
    },
    "Take conversations from those who cannot open them": {
        "task": "inbox.routing.tasks.check_assignees",
        "schedule": 60,
        "options": {"expire_seconds": 60},
    },
    "Send what is due in the outbox": {
        "task": "inbox.outbox.tasks.sweep",
        "schedule": 2,
        "options": {"expire_seconds": 10},
    },
    "Flag reply windows that are closing": {
        "task": "inbox.outbox.tasks.announce_windows",
        "schedule": 60,
        "options": {"expire_seconds": 60},
    },
    "E-mail replies to chat visitors who left": {
        "task": "inbox.outbox.tasks.mail_visitors",
        "schedule": 5,
        "options": {"expire_seconds": 10},
    },
    "Check channels and prune old webhook deliveries": {
        "task": "inbox.outbox.tasks.tidy_up",
        "schedule": crontab(minute=20),
        "options": {"expire_seconds": 1800},
    },
    "Push and mail notifications": {
        "task": "inbox.notifications.tasks.sweep",
        "schedule": 2,
        "options": {"expire_seconds": 10},
    },
    "Prune old notifications": {
        "task": "inbox.notifications.tasks.prune",
        "schedule": crontab(minute=40),
        "options": {"expire_seconds": 1800},
    },
    "Make the backup that is due": {
        "task": "config.ops.backups.tasks.keep_schedule",
        "schedule": 60,
        "options": {"expire_seconds": 60},
    },
    "Sum up past days for the dashboard": {
        "task": "config.admin.dashboard.tasks.sum_up_days",
        "schedule": 600,
        "options": {"expire_seconds": 600},
    },
    "Apply retention": {
        "task": "inbox.tasks.sweep_retention",
        "schedule": crontab(hour=6, minute=0),
    },
}


@signals.setup_logging.connect
def keep_django_logging(**kwargs: Any) -> None:
    """Celery replaces the logging set-up unless this signal has a receiver."""


@signals.worker_init.connect
def refuse_unbound_role(**kwargs: Any) -> None:
    from tenants.postgres.roles import exit_unless_role_is_bound

    exit_unless_role_is_bound()
