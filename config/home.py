"""Where an installation keeps its data, and how its commands find its embedded servers."""

import hashlib
import json
import os
import secrets
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

DATABASE_NAME = "balcao"
APP_ROLE = "balcao_app"
OWNER_ROLE = "balcao_owner"
# A socket's path holds about 100 bytes, and PostgreSQL adds its own file name to the folder's.
LONGEST_SOCKET_FOLDER = 70


def running_as_root() -> bool:
    return os.geteuid() == 0


def uses_embedded_database() -> bool:
    return not os.environ.get("DATABASE_URL")


def _folder(variable: str, *, for_root: str, for_user: str) -> Path:
    # Root's own home is closed to the unprivileged user that PostgreSQL runs as.
    default = for_root if running_as_root() else for_user
    return Path(os.environ.get(variable) or default).expanduser().resolve()


def cache_folder() -> Path:
    return _folder("BALCAO_CACHE", for_root="/var/cache/balcao", for_user="~/.cache/balcao")


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def from_environment(cls) -> "Home":
        return cls(
            _folder("BALCAO_HOME", for_root="/var/lib/balcao", for_user="~/.local/share/balcao")
        )

    def create(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)

    def private_folder(self, name: str) -> Path:
        folder = self.path / name
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    def lock(self) -> FileLock:
        """Held by whoever runs this home's servers. It raises Timeout at once if it is taken."""
        return FileLock(self.path / "up.lock", timeout=0, mode=0o600)

    @property
    def postgres_data(self) -> Path:
        return self.path / "postgres"

    @cached_property  # a restore changes the secret key while its server runs
    def sockets(self) -> Path:
        inside = self.path / "sockets"
        # Anything beyond plain characters would need quoting in three different URL dialects.
        if len(bytes(inside)) <= LONGEST_SOCKET_FOLDER and quote(str(inside)) == str(inside):
            return inside
        digest = hashlib.sha256(f"{self.path}{self.secret('secret_key')}".encode()).hexdigest()
        return Path(f"/tmp/balcao-{digest[:16]}")

    @property
    def postgres_sockets(self) -> Path:
        return self.sockets / "postgres"

    @property
    def valkey_socket(self) -> Path:
        return self.sockets / "valkey" / "socket"

    def database_url(self, role: str, database: str = DATABASE_NAME) -> str:
        host = quote(str(self.postgres_sockets), safe="")
        return f"postgresql://{role}:{self.secret(role)}@{host}/{database}"

    def secret(self, name: str, *, size: int = 40) -> str:
        """A random value, generated when it is first asked for and the same ever after."""
        file = self.path / "secrets.json"
        if name in (known := _read_json(file)):
            return known[name]
        self.create()
        with FileLock(self.path / "secrets.lock", mode=0o600):
            known = _read_json(file)
            known.setdefault(name, secrets.token_urlsafe(size))
            write_private(file, json.dumps(known, indent=2))
        return known[name]

    def portable_secrets(self) -> dict[str, str]:
        """Those that go with the data. The database's passwords stay with their server."""
        return _without_roles(_read_json(self.path / "secrets.json"))

    def adopt_secrets(self, portable: dict[str, str]) -> None:
        file = self.path / "secrets.json"
        with FileLock(self.path / "secrets.lock", mode=0o600):
            write_private(file, json.dumps(_read_json(file) | _without_roles(portable), indent=2))


def _without_roles(known: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in known.items() if name not in (APP_ROLE, OWNER_ROLE)}


def _read_json(file: Path) -> dict[str, str]:
    try:
        return json.loads(file.read_text()) if file.exists() else {}
    except ValueError as error:
        raise OSError(f"{file} is damaged ({error}). Mend it, or put a copy back.") from None


def write_private(file: Path, text: str) -> None:
    """Replaces the file whole or not at all, readable by its owner alone."""
    draft = file.with_suffix(".draft")
    draft.touch(mode=0o600)
    with draft.open("w") as stream:
        stream.write(text)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)
