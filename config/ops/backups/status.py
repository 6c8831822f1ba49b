"""When the last good backup was made, for the dashboard, the doctor and the schedule."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS
from django.utils import timezone

from config.models import BackupResult

Kind = BackupResult.Kind

# A large backup takes a while, and a failed one is tried again.
LATE_AFTER = timedelta(hours=3)
# With no plan, nothing says how often they are meant to be made.
OLD_AFTER = timedelta(days=7)


@dataclass(frozen=True)
class Status:
    last_good: BackupResult | None
    failure: BackupResult | None
    # The plan's next turn, which is past if that backup is still owed.
    due_at: datetime | None

    @classmethod
    def read(cls, using: str = DEFAULT_DB_ALIAS) -> "Status":
        results = BackupResult.objects.using(using).in_bulk()
        failure = results.pop(Kind.FAILURE, None)
        last_good = max(results.values(), key=lambda each: each.at, default=None)
        plan = settings.BACKUP_PLAN
        if plan is None:
            return cls(last_good, None, None)
        planned = results.get(Kind.PLANNED)
        return cls(last_good, failure, plan.next_after(planned.at) if planned else None)

    @property
    def is_due(self) -> bool:
        return bool(settings.BACKUP_PLAN) and (self.due_at is None or self.due_at <= timezone.now())

    @property
    def is_late(self) -> bool:
        if self.due_at:
            return timezone.now() > self.due_at + LATE_AFTER
        return self.last_good is not None and timezone.now() > self.last_good.at + OLD_AFTER


def note_success(
    kind: Kind, began_at: datetime, address: str, missing_files: int, using: str
) -> None:
    results = BackupResult.objects.using(using)
    is_encrypted = bool(settings.BACKUP_PASSPHRASE)
    values = {"text": address, "is_encrypted": is_encrypted, "missing_files": missing_files}
    results.update_or_create(kind=kind, defaults={"at": began_at, **values})


def note_failure(cause: str, using: str) -> None:
    values = {"at": timezone.now(), "text": cause}
    BackupResult.objects.using(using).update_or_create(kind=Kind.FAILURE, defaults=values)


def forget_failure(using: str) -> None:
    BackupResult.objects.using(using).filter(kind=Kind.FAILURE).delete()
