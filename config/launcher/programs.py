"""Installs PostgreSQL, pgvector and Valkey from conda-forge into the cache."""

import asyncio
import os
import shutil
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
    try:
        asyncio.run(_solve_and_link(prefix, downloads))
    except Exception as error:  # rattler's exceptions share no narrower base
        if is_disk_full(str(error)):
            raise CannotStart(DISK_FULL) from error
        cause = " ".join(str(error).split())[:200]
        raise CannotStart(
            f"could not download the database and broker ({cause}). Check the network, "
            "or set DATABASE_URL and REDIS_URL to use your own servers."
        ) from error
    finally:
        shutil.rmtree(downloads, ignore_errors=True)


async def _solve_and_link(prefix: Path, downloads: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    records = await solve(
        [os.environ.get("BALCAO_CONDA_CHANNEL") or "conda-forge"],
        PACKAGES,
        gateway=Gateway(cache_dir=downloads / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(
        records, prefix, cache_dir=downloads / "packages", show_progress=sys.stderr.isatty()
    )
