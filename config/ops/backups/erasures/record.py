"""The record's format and its copies. It holds ids and times, and nothing that a person told us."""

import contextlib
import hashlib
import re
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone
from filelock import FileLock
from pydantic import AwareDatetime, BaseModel, ValidationError

from config.models import ErasureEntry
from config.ops.backups.places import Folder, Place, installation_mark

NAME = "erasures-{}.json"


class Row(BaseModel):
    """A restored database gives its ids out again, so it takes the time to tell two rows apart."""

    id: int
    created_at: AwareDatetime | None = None  # unknown for erasures from before there was a record


class Erasure(BaseModel):
    organization_id: int
    erased_at: AwareDatetime
    contact: Row
    conversations: list[Row]
    site_ids: list[int] | None = None  # those that it was limited to
    merged_ids: list[int] = []  # contacts that had been folded into this one
    message_digests: list[str] = []  # of what channels delivered, and might deliver again

    @property
    def key(self) -> str:
        return f"{self.organization_id}:{self.contact.id}:{self.erased_at.timestamp():.6f}"


class Record(BaseModel):
    written_at: AwareDatetime
    erasures: list[Erasure]


def digest_of(external_id: str) -> str:
    """A channel's id for a message is too random to be guessed from this."""
    as_delivered = re.sub(r"^mail:\d+:", "", external_id)  # a stored mail's names its site
    return hashlib.sha256(as_delivered.encode()).hexdigest()[:16]


def name_for(secret_key: str) -> str:
    return NAME.format(installation_mark(secret_key))


def in_database(using: str) -> Record:
    entries = ErasureEntry.objects.using(using).values_list("content", flat=True)
    return Record(written_at=timezone.now(), erasures=[Erasure(**each) for each in entries])


def read(path: Path, shown: str) -> Record:
    return parse(path.read_bytes(), shown)


def parse(text: bytes, shown: str) -> Record:
    try:
        return Record.model_validate_json(text)
    except ValidationError:
        raise CommandError(f"{shown} is damaged, or is no record of erasures.") from None


def copy_to_home(record: Record, secret_key: str) -> None:
    copy_to(Folder(settings.HOME.path), record, secret_key)


def copy_to(place: Place, record: Record, secret_key: str) -> None:
    """A copy only grows: the one that is there may know of more than a restored database does."""
    name = name_for(secret_key)
    settings.HOME.create()
    with FileLock(settings.HOME.path / "erasures.lock", mode=0o600):
        erasures = record.erasures
        # A damaged one is of no use to a restore either.
        with contextlib.suppress(FileNotFoundError, CommandError), place.fetching(name) as path:
            erasures = [*read(path, name).erasures, *erasures]
        merged = list({each.key: each for each in erasures}.values())
        with place.storing(name) as path:
            path.write_text(record.model_copy(update={"erasures": merged}).model_dump_json())
