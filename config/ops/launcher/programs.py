"""Installs PostgreSQL, pgvector and Valkey from conda-forge into the cache."""

from pathlib import Path

from config.home import Home, cache_folder
from config.ops.launcher.errors import DISK_FULL, CannotStart, is_disk_full
from tenants.lib import conda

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
    if not conda.is_installed(prefix):
        _install(prefix, major)
    return prefix / "bin"


def _install(prefix: Path, major: int) -> None:
    print(f"Downloading PostgreSQL {major}, pgvector and Valkey", flush=True)
    packages = PACKAGES if major == POSTGRES_MAJOR else [f"postgresql {major}.*", *COMPANIONS]
    try:
        conda.install(prefix, packages)
    except conda.NotInstalled as error:
        if is_disk_full(str(error)):
            raise CannotStart(DISK_FULL) from None
        raise CannotStart(
            f"could not download PostgreSQL {major} and Valkey ({str(error)[:200]}). Check the "
            "network, or set DATABASE_URL and REDIS_URL to use your own servers."
        ) from None
