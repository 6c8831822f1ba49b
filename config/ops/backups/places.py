"""A folder or a bucket that holds backups, and the record of erasures beside them."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Protocol

from django.utils.crypto import salted_hmac

from config.ops.backups.plan import S3

DRAFT_SUFFIX = ".partial"


class Place(Protocol):
    def names(self) -> list[str]: ...

    def address_of(self, name: str) -> str: ...

    def fetching(self, name: str) -> contextlib.AbstractContextManager[Path]:
        """Raises FileNotFoundError, at the latest when the path is opened."""

    def storing(self, name: str) -> contextlib.AbstractContextManager[Path]:
        """What is written at the path is stored under the name, unless the block fails."""

    def delete(self, name: str) -> None: ...


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def names(self) -> list[str]:
        return sorted(each.name for each in self.path.iterdir() if each.is_file())

    def address_of(self, name: str) -> str:
        return str(self.path / name)

    @contextlib.contextmanager
    def fetching(self, name: str) -> Iterator[Path]:
        yield self.path / name

    @contextlib.contextmanager
    def storing(self, name: str) -> Iterator[Path]:
        # Not its parents: a missing one may be a disk that is not mounted.
        self.path.mkdir(mode=0o700, exist_ok=True)
        with drafting(self.path / name) as draft:
            yield Path(draft.name)

    def delete(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)


def place_at(address: str) -> Place:
    if not address.startswith(S3):
        return Folder(Path(address).resolve())
    from config.ops.backups.bucket import Bucket

    return Bucket(address)


def place_and_name(address: str) -> tuple[Place, str]:
    if not address.startswith(S3):
        path = Path(address).absolute()
        return Folder(path.parent), path.name
    folder, _slash, name = address.removeprefix(S3).rpartition("/")
    return place_at(S3 + folder), name


def installation_mark(secret_key: str) -> str:
    """In the names of our files, so that several installations can share a place."""
    return salted_hmac("balcao.backups", "", secret_key, algorithm="sha256").hexdigest()[:8]


@contextlib.contextmanager
def drafting(path: Path) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all, readable by its owner alone."""
    draft = tempfile.NamedTemporaryFile(  # noqa: SIM115
        suffix=DRAFT_SUFFIX, prefix=f"{path.name}.", dir=path.parent, delete=False
    )
    try:
        with draft:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(path)
    finally:
        Path(draft.name).unlink(missing_ok=True)
