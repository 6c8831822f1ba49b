from dataclasses import asdict

import structlog
from celery import shared_task

from inbox.actions import timers
from inbox.privacy.retention import sweep_all

log = structlog.get_logger(__name__)


@shared_task
def sweep_retention() -> None:
    for organization, swept in sweep_all():
        log.info("retention_swept", organization_id=organization.pk, **asdict(swept))


@shared_task
def keep_time() -> None:
    timers.end_snoozes()
    timers.resolve_silent()
