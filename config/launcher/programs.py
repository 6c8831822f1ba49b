"""Installs PostgreSQL, pgvector and Valkey from conda-forge into the cache."""

import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from config.home import cache_folder
from config.launcher.errors import DISK_FULL, CannotStart, is_disk_full

POSTGRES_MAJOR = 18
PACKAGES = [f"postgresql {POSTGRES_MAJOR}.*", "pgvector >=0.8", "valkey-server >=8"]


def installed_programs() -> Path:
    """The folder of the server programs, downloaded first if need be."""
    prefix = cache_folder() / f"servers-pg{POSTGRES_MAJOR}"
    complete = prefix / ".complete"
    if not complete.exists():
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(prefix.parent / "servers.lock"):
            if not complete.exists():
                _install(prefix)
                complete.touch()
    return prefix / "bin"


def _install(prefix: Path) -> None:
    print("Downloading PostgreSQL, pgvector and Valkey", flush=True)
    downloads = prefix.parent / "servers-downloads"
    shutil.rmtree(prefix, ignore_errors=True)
    command = [sys.executable, "-P", "-m", "config.launcher.conda", prefix, downloads, *PACKAGES]
    try:
        result = subprocess.run(
            list(map(str, command)), stdout=subprocess.PIPE, text=True, start_new_session=True
        )
    finally:
        shutil.rmtree(downloads, ignore_errors=True)
    if is_disk_full(result.stdout):
        raise CannotStart(DISK_FULL)
    if result.returncode:
        cause = " ".join(result.stdout.split())[:200]
        raise CannotStart(
            f"could not download the database and broker ({cause}). Check the network, "
            "or set DATABASE_URL and REDIS_URL to use your own servers."
        )
