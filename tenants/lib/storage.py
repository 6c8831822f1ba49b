"""Stored files, the same whether they lie in a folder or in a bucket."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.utils.translation import gettext as _

from tenants.errors import Unavailable
from tenants.lib import disk


class StorageUnavailable(Unavailable, OSError):
    """A 503 for whoever asked, and to code that reads files what a failing disk is."""

    def __init__(self) -> None:
        message = _("The file storage is unavailable. Try again shortly.")
        super().__init__("storage_unavailable", message)


class DiskFull(StorageUnavailable):
    status = 507

    def __init__(self) -> None:
        message = _(
            "The server’s disk is full, so nothing was saved. Try again once there is room."
        )
        Unavailable.__init__(self, "disk_full", message)


class Folder(FileSystemStorage):
    """Leaves the last of the disk to the database, and no part of a file that did not fit."""

    def _save(self, name: str, content: File[Any]) -> str:
        try:
            disk.require_room(Path(self.location), content.size)
            return super()._save(name, content)  # type: ignore[misc]
        except OSError as error:
            if not disk.is_for_want_of_room(error):
                raise
            self.delete(name)
            raise DiskFull from error


@contextmanager
def on_disk(name: str) -> Iterator[Path]:
    """For readers that need a path. If no such file is stored, nothing lies at the path."""
    if _is_local():
        yield Path(default_storage.path(name))
        return
    with TemporaryDirectory(prefix="balcao-") as folder:
        path = Path(folder, "upload")
        with (
            suppress(FileNotFoundError),
            default_storage.open(name) as stored,
            path.open("wb") as copy,
        ):
            shutil.copyfileobj(stored, copy)
        yield path


def list_folder(folder: str) -> tuple[list[str], list[str]]:
    """The names of its folders, and of its files."""
    with suppress(FileNotFoundError):
        return default_storage.listdir(folder)
    return [], []


def delete_folder(folder: str) -> None:
    folders, files = list_folder(folder)
    for name in folders:
        delete_folder(f"{folder}/{name}")
    for name in files:
        default_storage.delete(f"{folder}/{name}")
    if _is_local():  # in a bucket, a folder is only how names begin
        default_storage.delete(folder)


def _is_local() -> bool:
    return isinstance(default_storage, FileSystemStorage)
