"""A backup to BALCAO_BACKUP_TO, after which the oldest of ours there are deleted."""

import contextlib
import re
from collections.abc import Iterator
from datetime import UTC, datetime

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connections
from django.utils import timezone

from config.models import BackupResult, ErasureEntry
from config.ops.backups import archive, database, status
from config.ops.backups.archive import Inventory
from config.ops.backups.erasures import record
from config.ops.backups.errors import EXPECTED, cause_of
from config.ops.backups.places import Place, installation_mark, place_at
from config.ops.backups.plan import Plan
from config.ops.backups.saving import check_backable, write
from config.ops.backups.status import Kind, Status
from tenants.postgres.roles import OWNER

PLAN_LOCK = database.MIGRATION_LOCK + 2
OURS = r"balcao-{}-\d{{8}}-\d{{6}}\.tar\.gz(\.age)?"
# Lies beside a backup that lacks files, so that the last whole one can be told and kept.
INCOMPLETE = ".incomplete"
LEFT_BEHIND = r"(\.incomplete)?\.\w+\.partial"


def carry_out(plan: Plan, *, only_if_due: bool) -> tuple[str, Inventory] | None:
    """The backup's address and contents, if one was made. The record is copied either way."""
    check_backable()
    if not database.keeps_results():
        raise CommandError("this database has migrations pending. Name a FILE, or migrate first.")
    with _alone(), _noting_the_outcome():
        place = place_at(plan.place)
        _copy_erasures(place)
        made = _back_up(place) if not only_if_due or Status.read(OWNER).is_due else None
        try:
            _prune(place, plan.kept)
        except OSError as error:
            raise CommandError(f"the newest is stored, but old ones stay: {error}") from error
        return made


def _back_up(place: Place) -> tuple[str, Inventory]:
    began_at, mark = timezone.now(), installation_mark(settings.SECRET_KEY)
    name = _name_at(began_at) + archive.suffix()
    for draft in _matching(OURS.format(mark) + LEFT_BEHIND, place):  # of a backup that was killed
        place.delete(draft)
    with place.storing(name) as path:
        with path.open("wb") as file:
            inventory = write(file, path.parent)
        archive.verify(path, "the new backup")  # before it takes an older one's place
        if inventory.missing_files:
            with place.storing(name + INCOMPLETE) as note:
                note.write_text("\n".join(inventory.missing_files))
    address = place.address_of(name)
    status.note_success(Kind.PLANNED, began_at, address, len(inventory.missing_files), OWNER)
    return address, inventory


def _name_at(moment: datetime) -> str:
    return f"balcao-{installation_mark(settings.SECRET_KEY)}-{moment.astimezone(UTC):%Y%m%d-%H%M%S}"


def _prune(place: Place, kept: int) -> None:
    """The last one made counts as the newest, whatever the clock has done. It must be there."""
    ours = OURS.format(installation_mark(settings.SECRET_KEY))
    last = BackupResult.objects.using(OWNER).get(kind=Kind.PLANNED).text
    backups = sorted(
        _matching(ours, place),
        key=lambda name: (place.address_of(name) == last, name),
        reverse=True,
    )
    if not backups or place.address_of(backups[0]) != last:
        return
    notes = set(_matching(ours + re.escape(INCOMPLETE), place))
    last_whole = next((name for name in backups if name + INCOMPLETE not in notes), None)
    # Earlier ones are of a database that was lost, and this one may be its empty replacement.
    (began_at,) = database.run("SELECT coalesce(min(created_at), now()) FROM tenants_organization")
    for name in backups[kept:]:
        if name != last_whole and name > _name_at(began_at):
            place.delete(name)
            if name + INCOMPLETE in notes:
                place.delete(name + INCOMPLETE)


def _matching(pattern: str, place: Place) -> list[str]:
    return [name for name in place.names() if re.fullmatch(pattern, name)]


def _copy_erasures(place: Place) -> None:
    known = record.in_database(OWNER)
    record.copy_to(place, known, settings.SECRET_KEY)
    copied = ErasureEntry.objects.using(OWNER).filter(key__in=[each.key for each in known.erasures])
    copied.filter(is_copied=False).update(is_copied=True)


@contextlib.contextmanager
def _alone() -> Iterator[None]:
    # Writing closes the usual connection, and the lock must outlast that.
    with contextlib.closing(connections.create_connection(OWNER)) as holder:
        cursor = holder.cursor()
        cursor.execute("SELECT pg_advisory_lock(%s)", [PLAN_LOCK])
        yield


@contextlib.contextmanager
def _noting_the_outcome() -> Iterator[None]:
    try:
        yield
    except EXPECTED as error:
        with contextlib.suppress(DatabaseError):
            status.note_failure(cause_of(error), OWNER)
        raise
    status.forget_failure(OWNER)
