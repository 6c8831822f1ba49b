from datetime import UTC, datetime

from django.conf import settings

from config.ops.backups.status import Status
from config.ops.doctor.findings import Findings, ok, warning

TOPIC = "backups"
SHORTEST_PASSPHRASE = 16


def backups() -> Findings:
    status, plan = Status.read(), settings.BACKUP_PLAN
    by_hand = "Run `balcao backup`, and see that beat or `balcao backup --repeat` is running."
    how = by_hand if plan else "Set BALCAO_BACKUP_TO, or run `balcao backup FILE`."
    if last := status.last_good:
        made = f"The last good backup was made {_when(last.at)}, to {last.text}"
        if status.is_late:
            yield warning(TOPIC, f"{made}. The next is late. {how}")
        else:
            yield ok(TOPIC, made)
        if not last.is_encrypted:
            yield warning(TOPIC, "It is not encrypted. Set BALCAO_BACKUP_PASSPHRASE.")
        if last.missing_files:
            lack = f"It lacks {last.missing_files} file(s) that were not in the storage."
            yield warning(TOPIC, f"{lack} Put them back, or remove what names them.")
    else:
        yield warning(TOPIC, f"No backup has been made. {how}")
    if failure := status.failure:
        failed = f"The attempt of {_when(failure.at)} failed: {failure.text.rstrip('.')}."
        yield warning(TOPIC, f"{failed} Mend that, and run `balcao backup`.")
    if 0 < len(settings.BACKUP_PASSPHRASE) < SHORTEST_PASSPHRASE:
        yield warning(TOPIC, "BALCAO_BACKUP_PASSPHRASE is short. Use six random words or more.")


def _when(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
