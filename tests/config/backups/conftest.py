import uuid

import pytest
from django.db import connection, connections

from config.ops.backups import age_header
from config.ops.backups import database as owner


@pytest.fixture(autouse=True)
def no_earlier_backups(database, settings):
    """These are the installation's, and so outlast each test's organizations."""
    owner.run("DELETE FROM config_backupresult; DELETE FROM config_erasureentry")
    for record in settings.HOME.path.glob("erasures-*.json"):
        record.unlink()


@pytest.fixture
def passphrase(settings, monkeypatch):
    monkeypatch.setattr(age_header, "WORK_FACTOR", 8)
    settings.BACKUP_PASSPHRASE = "$seis palavras ao acaso, é claro"
    return settings.BACKUP_PASSPHRASE


@pytest.fixture
def archive(tmp_path):
    return tmp_path / "backup.tar.gz"


@pytest.fixture
def move_out(database, settings, monkeypatch, tmp_path):
    """Turns this process to an empty external database with other roles, and an empty storage."""

    def disconnect():
        connections.close_all()
        connection.close_pool()

    def move():
        name = f"other_{uuid.uuid4().hex[:8]}"
        owner.run(f"CREATE ROLE {name} LOGIN BYPASSRLS CREATEROLE PASSWORD 'x'")
        owner.run(f"CREATE DATABASE {name} OWNER {name}")
        disconnect()
        monkeypatch.setenv("DATABASE_URL", "outside")
        for alias in ("default", "owner"):
            monkeypatch.setitem(settings.DATABASES[alias], "NAME", name)
        owner.run("CREATE EXTENSION vector")
        disconnect()
        for alias, role in {"default": f"{name}_app", "owner": name}.items():
            monkeypatch.setitem(settings.DATABASES[alias], "USER", role)
            monkeypatch.setitem(settings.DATABASES[alias], "PASSWORD", "x")
        settings.MEDIA_ROOT = tmp_path / "uploads"

    yield move
    disconnect()
    monkeypatch.undo()
