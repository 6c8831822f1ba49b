"""Installs PostgreSQL, pgvector and Valkey from conda-forge into the cache."""

import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from config.home import Home, cache_folder
from config.ops.launcher.errors import DISK_FULL, CannotStart, is_disk_full

# For new homes. PostgreSQL cannot open files that another major version wrote.
POSTGRES_MAJOR = 18
COMPANIONS = ["pgvector >=0.8", "valkey-server >=8"]
PACKAGES = [f"postgresql {POSTGRES_MAJOR}.*", *COMPANIONS]


def major_version_for(home: Home) -> int:
    if not home.postgres_data.exists():
        return POSTGRES_MAJOR
    file = home.postgres_data / "PG_VERSION"
    try:
        return int(file.read_text())
    except (FileNotFoundError, ValueError):
        raise CannotStart(
            f"{file} is missing or damaged. Restore a backup into a new BALCAO_HOME."
        ) from None


def installed_programs(major: int = POSTGRES_MAJOR) -> Path:
    """The folder of the server programs, downloaded first if need be."""
    prefix = cache_folder() / f"servers-pg{major}"
    complete = prefix / ".complete"
    if not complete.exists():
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(prefix.parent / "servers.lock"):
            if not complete.exists():
                _install(prefix, major)
                complete.touch()
    return prefix / "bin"


def _install(prefix: Path, major: int) -> None:
    print(f"Downloading PostgreSQL {major}, pgvector and Valkey", flush=True)
    packages = PACKAGES if major == POSTGRES_MAJOR else [f"postgresql {major}.*", *COMPANIONS]
    downloads = prefix.parent / "servers-downloads"
    shutil.rmtree(prefix, ignore_errors=True)
    command = [
        sys.executable,
        "-P",
        "-m",
        "config.ops.launcher.conda",
        prefix,
        downloads,
        *packages,
    ]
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
            f"could not download PostgreSQL {major} and Valkey ({cause}). Check the network, "
            "or set DATABASE_URL and REDIS_URL to use your own servers."
        )
