"""The backup's file: a gzipped tar, written and read as a stream."""

import contextlib
import gzip
import io
import json
import os
import shutil
import tarfile
import tempfile
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from django.core.management import CommandError
from pydantic import BaseModel, TypeAdapter, ValidationError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
SECRETS = "secrets.json"
UPLOADS = "uploads/"
DUMP = "database.sql"
INVENTORY = "inventory.json"
LARGEST_JSON = 64 * 1024 * 1024
IN_MEMORY_BYTES = 4 * 1024 * 1024


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    created_at: str
    balcao_version: str
    pg_dump_version: list[int]
    migrations: list[str]


class Inventory(BaseModel):
    """Written last, when it is known."""

    organizations: int
    dump_bytes: int
    files: int
    # Named by a dumped row, and not in the storage.
    missing_files: list[str]
    # In the archive, but deleted with their rows before the dump was taken.
    dropped_files: list[str]


@dataclass(frozen=True)
class Contents:
    manifest: Manifest
    secrets: dict[str, str]
    inventory: Inventory


class Writer:
    def __init__(self, tar: tarfile.TarFile) -> None:
        self._tar = tar

    def add(self, name: str, content: IO[bytes]) -> int:
        member = tarfile.TarInfo(name)
        member.mode, member.mtime = 0o600, int(time.time())
        content.seek(0, os.SEEK_END)
        member.size = content.tell()
        content.seek(0)
        self._tar.addfile(member, content)
        _forget_members(self._tar)
        return member.size

    def add_json(self, name: str, value: dict[str, Any]) -> None:
        self.add(name, io.BytesIO(json.dumps(value, indent=2).encode()))


@contextlib.contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The file appears whole or not at all, readable by its owner alone."""
    descriptor, draft = tempfile.mkstemp(".partial", f"{path.name}.", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            with tarfile.open(path, "w:gz", file, compresslevel=3) as tar:
                yield Writer(tar)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextlib.contextmanager
def spooled(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """A copy that can seek, as a storage expects."""
    with tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES) as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy


def members(path: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    """Each file's name, size and content. Nothing is ever extracted by the name that it claims."""
    with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
        while member := tar.next():
            _forget_members(tar)
            name = PurePosixPath(member.name)
            escapes = name.is_absolute() or ".." in name.parts or "\\" in member.name
            if escapes or not (member.isfile() or member.isdir()):
                raise CommandError(f"{member.name!r} is a link, or leads out of the archive.")
            if content := tar.extractfile(member):
                yield str(name), member.size, content
        while stream.read(1024 * 1024):  # gzip's checksum comes last
            pass


def verify(path: Path) -> Contents:
    """Reads all of it, so that a bad one is refused before anything is written."""
    try:
        return _read(path)
    except (EOFError, zlib.error, gzip.BadGzipFile, tarfile.TarError) as error:
        raise CommandError(f"{path} is cut short, damaged or not a .tar.gz ({error}).") from error
    except (KeyError, ValueError, ValidationError, RecursionError) as error:
        raise CommandError(f"{path} is not a whole backup of Balcão.") from error


def _read(path: Path) -> Contents:
    found: dict[str, Any] = {}
    files = dump_bytes = 0
    for name, size, content in members(path):
        if name in (MANIFEST, SECRETS, INVENTORY):
            found[name] = TypeAdapter(dict[str, Any]).validate_json(content.read(LARGEST_JSON))
        if name == MANIFEST and (version := found[name]["format_version"]) != FORMAT_VERSION:
            raise CommandError(
                f"its format_version is {version!r:.20}, and this Balcão reads {FORMAT_VERSION}. "
                "Install the newer one that made it."
            )
        files += name.startswith(UPLOADS)
        dump_bytes += size if name == DUMP else 0
    inventory = Inventory(**found[INVENTORY])
    if (files, dump_bytes) != (inventory.files, inventory.dump_bytes):
        raise CommandError(f"{path} does not hold what its {INVENTORY} lists.")
    secrets = TypeAdapter(dict[str, str]).validate_python(found[SECRETS])
    return Contents(Manifest(**found[MANIFEST]), secrets, inventory)


def _forget_members(tar: tarfile.TarFile) -> None:
    tar.members.clear()  # type: ignore[attr-defined]  # or memory grows with every file
