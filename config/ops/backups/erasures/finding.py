"""Gathers the record from wherever a copy of it has survived."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError

from config.ops.backups import archive
from config.ops.backups.erasures import record
from config.ops.backups.erasures.record import Erasure, Record
from config.ops.backups.places import Folder, Place, place_and_name, place_at
from config.ops.backups.plan import S3
from config.ops.launcher import backup_expiry

ARCHIVE_SUFFIXES = (".tar.gz", ".tgz", ".age")
EVER = datetime.min.replace(tzinfo=UTC)


@dataclass
class Found:
    erasures: dict[str, Erasure] = field(default_factory=dict)
    written_at: dict[str, datetime] = field(default_factory=dict)  # by each copy's address
    unread: list[str] = field(default_factory=list)  # why, for each that may have held more

    def add(self, address: str, copy: Record) -> None:
        self.written_at[address] = copy.written_at
        self.erasures |= {each.key: each for each in copy.erasures}


def find_named(addresses: list[str], secret_key: str) -> Found:
    """Each is a record, a backup, or a place that holds either. One with nothing is an error."""
    found = Found()
    for address in addresses:
        here = Found()
        if Path(address).is_dir() or (
            address.startswith(S3) and not address.endswith((".json", *ARCHIVE_SUFFIXES))
        ):
            _search(place_at(address), secret_key, here)
        else:
            _read(*place_and_name(address), here)
        if not here.written_at:
            raise CommandError(" ".join([f"{address} has no record of erasures.", *here.unread]))
        found.erasures |= here.erasures
        found.written_at |= here.written_at
        found.unread += here.unread
    return found


def find_around(backup: str, made_at: datetime, secret_key: str, found: Found) -> None:
    """Adds what lies in the home, in the plan's place and beside the backup."""
    beside, name = place_and_name(backup)
    places = [beside, Folder(settings.HOME.path)]
    if isinstance(beside, Folder) and beside.path.name == backup_expiry.FOLDER:
        places.append(Folder(beside.path.parent))  # the home that it was made in
    if settings.BACKUP_PLAN:
        with _noting_failure(settings.BACKUP_PLAN.place, found):
            places.append(place_at(settings.BACKUP_PLAN.place))
    for address, place in {each.address_of(""): each for each in places}.items():
        with _noting_failure(address, found):
            _search(place, secret_key, found, newer_than=made_at, besides=beside.address_of(name))


def _search(
    place: Place, secret_key: str, found: Found, newer_than: datetime = EVER, besides: str = ""
) -> None:
    for name in place.names():
        address = place.address_of(name)
        # In a bucket, a backup would have to be downloaded, and the record lies beside it.
        is_a_backup = isinstance(place, Folder) and name.endswith(ARCHIVE_SUFFIXES)
        with _noting_failure(address, found):
            if name == record.name_for(secret_key):
                _read(place, name, found)
            elif is_a_backup and address != besides:
                copy = _in_backup(Path(address), address, only_of=secret_key)
                if copy and copy.written_at > newer_than:
                    found.add(address, copy)


def _read(place: Place, name: str, found: Found) -> None:
    address = place.address_of(name)
    with place.fetching(name) as path:
        copy = record.read(path, address) if name.endswith(".json") else _in_backup(path, address)
    if copy:
        found.add(address, copy)


def _in_backup(path: Path, address: str, only_of: str = "") -> Record | None:
    text = archive.erasures_in(path, address, only_of)
    return record.parse(text, address) if text else None


@contextlib.contextmanager
def _noting_failure(address: str, found: Found) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        pass
    except CommandError as error:
        found.unread.append(str(error))
    except OSError as error:
        found.unread.append(f"{address} could not be read ({error}).")
