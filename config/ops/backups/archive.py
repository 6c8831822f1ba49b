"""The backup's file: a gzipped tar, inside age if there is a passphrase. Both ways it streams."""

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
from collections.abc import Generator, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from django.conf import settings
from django.core.management import CommandError
from pydantic import BaseModel, TypeAdapter, ValidationError

from config.ops.backups import encryption
from config.ops.backups.age_header import Unopenable
from config.ops.backups.places import drafting
from tenants.lib.disk import require_room

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
SECRETS = "secrets.json"
ERASURES = "erasures.json"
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
    def __init__(self, tar: tarfile.TarFile, folder: Path) -> None:
        self._tar, self._folder = tar, folder

    def add(self, name: str, content: IO[bytes], size: int | None = None) -> int:
        """Without a size, the content must be able to seek."""
        member = tarfile.TarInfo(name)
        member.mode, member.mtime = 0o600, int(time.time())
        if size is None:
            content.seek(0, os.SEEK_END)
            size = content.tell()
            content.seek(0)
        member.size = size
        require_room(self._folder, size)  # the database may be on the same disk
        self._tar.addfile(member, content)
        _forget_members(self._tar)
        return size

    def add_json(self, name: str, value: dict[str, Any]) -> None:
        self.add(name, io.BytesIO(json.dumps(value, indent=2).encode()))


def suffix() -> str:
    return ".tar.gz.age" if settings.BACKUP_PASSPHRASE else ".tar.gz"


@contextlib.contextmanager
def writing(path: Path) -> Iterator[Writer]:
    with drafting(path) as file, writing_to(file, path.parent) as writer:
        yield writer


@contextlib.contextmanager
def writing_to(file: IO[bytes], folder: Path) -> Iterator[Writer]:
    passphrase = settings.BACKUP_PASSPHRASE
    with (
        encryption.encrypting(file, passphrase) if passphrase else nullcontext(file) as plain,
        gzip.GzipFile("", "wb", 3, plain) as compressed,
        tarfile.open(fileobj=compressed, mode="w") as tar,
    ):
        yield Writer(tar, folder)


@contextlib.contextmanager
def spooled(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """A copy that can seek, as a storage expects."""
    with tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES) as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy


def members(path: Path) -> Generator[tuple[str, int, IO[bytes]], None, None]:
    """Each file's name, size and content. Nothing is ever extracted by the name that it claims."""
    with (
        _opened(path) as plain,
        gzip.open(plain) as stream,
        tarfile.open(fileobj=stream, mode="r|") as tar,
    ):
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


def verify(path: Path, shown: str = "") -> Contents:
    """Reads all of it, so that a bad one is refused before anything is written."""
    with _refusing(shown or str(path)), contextlib.closing(members(path)) as each:
        return _read(each, shown or str(path))


def erasures_in(path: Path, shown: str, only_of: str = "") -> bytes:
    """The record that it carries near its start. `only_of` is an installation's secret key."""
    with _refusing(shown), contextlib.closing(members(path)) as each:
        for name, _size, content in each:
            if name == ERASURES:
                return content.read()
            if name not in (MANIFEST, SECRETS):
                break
            if name == SECRETS and only_of not in ("", _secrets(content).get("secret_key")):
                break
    return b""


def _secrets(content: IO[bytes]) -> dict[str, str]:
    return TypeAdapter(dict[str, str]).validate_json(content.read(LARGEST_JSON))


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        if not encryption.is_encrypted(path):
            yield file
        elif not settings.BACKUP_PASSPHRASE:
            raise Unopenable("is encrypted. Set BALCAO_BACKUP_PASSPHRASE to its passphrase.")
        else:
            with encryption.decrypting(file, settings.BACKUP_PASSPHRASE) as plain:
                yield plain


@contextlib.contextmanager
def _refusing(shown: str) -> Iterator[None]:
    try:
        yield
    except Unopenable as error:
        raise CommandError(f"{shown} {error}") from error
    except (EOFError, zlib.error, gzip.BadGzipFile, tarfile.TarError) as error:
        raise CommandError(f"{shown} is cut short, damaged or not a .tar.gz ({error}).") from error
    except (KeyError, ValueError, ValidationError, RecursionError) as error:
        raise CommandError(f"{shown} is not a whole backup of Balcão.") from error


def _read(each: Iterator[tuple[str, int, IO[bytes]]], shown: str) -> Contents:
    found: dict[str, Any] = {}
    files = dump_bytes = 0
    for name, size, content in each:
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
        raise CommandError(f"{shown} does not hold what its {INVENTORY} lists.")
    secrets = TypeAdapter(dict[str, str]).validate_python(found[SECRETS])
    return Contents(Manifest(**found[MANIFEST]), secrets, inventory)


def _forget_members(tar: tarfile.TarFile) -> None:
    tar.members.clear()  # type: ignore[attr-defined]  # or memory grows with every file
