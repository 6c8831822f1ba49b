"""Installs a model: fetch it, convert it, and move it into place in one step."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from retrieval.encoders.manifest import MANIFEST_FILE
from retrieval.providers import ModelUnavailable

__all__ = ["ModelUnavailable", "built_in_place", "install", "is_installed", "model_folder"]


def model_folder(name: str) -> Path:
    readable = re.sub(r"[^A-Za-z0-9]+", "-", name)[-80:].strip("-")
    digest = hashlib.sha256(name.encode()).hexdigest()[:8]
    return Path(settings.MODELS_DIR) / f"{readable}-{digest}"


def is_installed(name: str) -> bool:
    return (model_folder(name) / MANIFEST_FILE).is_file()


def install(name: str) -> None:
    """Make a Hugging Face model, or the one in a local folder, ready to load."""
    if is_installed(name):
        return
    folder = model_folder(name)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not is_installed(name):
            _build(name, folder)


def _build(name: str, folder: Path) -> None:
    from retrieval.encoders.checkpoint import convert
    from retrieval.encoders.hub import download

    with built_in_place(folder) as (downloads, converted):
        source = Path(name).expanduser()
        if not source.is_dir():
            source = download(name, downloads)
        convert(name, source, converted)


@contextmanager
def built_in_place(folder: Path) -> Iterator[tuple[Path, Path]]:
    """Gives a folder for downloads, and one that becomes `folder` if the block ends well."""
    # The name is fixed so that the next attempt clears what a killed one left.
    workspace = folder.with_suffix(".partial")
    shutil.rmtree(workspace, ignore_errors=True)
    converted = workspace / "converted"
    try:
        converted.mkdir(parents=True)
        yield workspace / "download", converted
        _flush(converted)
        shutil.rmtree(folder, ignore_errors=True)
        converted.rename(folder)
    finally:
        shutil.rmtree(workspace, ignore_errors=True)


def _flush(folder: Path) -> None:
    """Without this, a power cut could keep the rename and lose the contents."""
    for path in folder.iterdir():
        with path.open("rb") as file:
            os.fsync(file.fileno())
