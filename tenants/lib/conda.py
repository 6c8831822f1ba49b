"""Installs programs from conda-forge into a folder, with no root."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock


class NotInstalled(Exception):
    """Its text is what the installer said."""


def is_installed(prefix: Path) -> bool:
    return (prefix / ".complete").exists()


def install(prefix: Path, packages: Sequence[str]) -> None:
    """Does nothing if they are there. Several processes may call it at once."""
    if is_installed(prefix):
        return
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix.with_name(f"{prefix.name}.lock")):
        if not is_installed(prefix):
            _download(prefix, packages)
            (prefix / ".complete").touch()


def _download(prefix: Path, packages: Sequence[str]) -> None:
    downloads = prefix.with_name(f"{prefix.name}-downloads")
    shutil.rmtree(prefix, ignore_errors=True)
    command = [sys.executable, "-P", "-m", "tenants.lib.conda_child", prefix, downloads, *packages]
    try:
        result = subprocess.run(
            list(map(str, command)), stdout=subprocess.PIPE, text=True, start_new_session=True
        )
    finally:
        shutil.rmtree(downloads, ignore_errors=True)
    if result.returncode:
        raise NotInstalled(" ".join(result.stdout.split()))
