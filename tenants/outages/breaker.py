"""A circuit breaker for each external service of each organization, shared by all workers.

A service that keeps failing is paused. One request then tries it now and again, and any success
ends the pause.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

import structlog
from django.db import DatabaseError, transaction
from django.utils import timezone

from audit.trail import SYSTEM, record
from tenants.lib.after_commit import enqueue
from tenants.models import Outage, ServiceKind, TenantModel
from tenants.models.outage import SHOWN_FOR, OutageQuerySet

log = structlog.get_logger(__name__)

FAILURES_TO_PAUSE = 5
# Errors come back sooner than answers, so a rush's first few results can all be errors by chance.
FAILING_FOR = timedelta(seconds=5)
PAUSE = timedelta(seconds=20)
ALERT_TASK = "tenants.outages.tasks.mail_admins"


@dataclass(frozen=True)
class Breaker:
    organization_id: int
    kind: ServiceKind
    key: str

    @classmethod
    def of(cls, kind: ServiceKind, service: TenantModel) -> Self:
        return cls(service.organization_id, kind, str(service.pk))

    def is_paused(self) -> bool:
        return self._outage.current().exists()

    def may_try(self) -> bool:
        """For a paused service: true for one caller in each pause."""
        now = timezone.now()
        return bool(self._outage.filter(retry_at__lte=now).update(retry_at=now + PAUSE))

    def allows_a_request(self) -> bool:
        return not self.is_paused() or self.may_try()

    def forget(self) -> None:
        """For when an admin changes the service, or removes it."""
        self._outage.delete()

    def note_success(self) -> None:
        with _only_if_possible():
            if not self._outage.exists():
                return
            with transaction.atomic():
                for outage in self._outage.select_for_update():
                    if outage.retry_at:
                        log.info("service_recovered", kind=outage.kind, outage_id=outage.pk)
                        _record("service.recovered", outage)
                    outage.delete()

    def note_failure(self, name: str, began_at: datetime) -> None:
        """`name` is what admins know the service by, and `began_at` is when the request left."""
        with _only_if_possible(), transaction.atomic():
            self._outage.filter(retry_at__lte=timezone.now() - SHOWN_FOR).delete()
            outage, _is_new = Outage.objects.select_for_update().get_or_create(
                organization_id=self.organization_id,
                kind=self.kind,
                key=self.key,
                defaults={"since": began_at},
            )
            now, was_paused = timezone.now(), outage.retry_at is not None
            outage.name, outage.failures = name[:300], outage.failures + 1
            keeps_failing = outage.failures >= FAILURES_TO_PAUSE
            if was_paused or (keeps_failing and now - outage.since >= FAILING_FOR):
                outage.retry_at = now + PAUSE
            outage.save()
            if outage.retry_at and not was_paused:
                _alert(outage)

    @property
    def _outage(self) -> OutageQuerySet:
        theirs = Outage.objects.filter(organization_id=self.organization_id)
        return theirs.filter(kind=self.kind, key=self.key)


def forget_failures(organization_id: int, kind: ServiceKind) -> None:
    """For when a person says that the service is back, or chooses another."""
    Outage.objects.filter(organization_id=organization_id, kind=kind).delete()


def _alert(outage: Outage) -> None:
    log.error("service_paused", kind=outage.kind, outage_id=outage.pk, cause=outage.name)
    _record("service.paused", outage)
    enqueue(ALERT_TASK, outage.organization_id, outage.pk)


def _record(action: str, outage: Outage) -> None:
    record(action, outage, actor=SYSTEM, kind=outage.kind, name=outage.name)


@contextmanager
def _only_if_possible() -> Iterator[None]:
    """The request has been made, and its result must not be lost over this bookkeeping."""
    try:
        yield
    except DatabaseError as error:
        log.warning("outage_not_noted", error_type=type(error).__name__)
