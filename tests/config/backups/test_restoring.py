import gzip
import io
import json
import shutil
import stat
import tarfile

import pyrage
import pytest
from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from config.home import Home
from config.ops.backups import database as owner
from config.ops.backups import encryption, restoring
from config.ops.backups.stored_files import Copier
from config.ops.launcher import servers
from tests.api import DELIVERY, RETURNS
from tests.config.backups.helpers import said, stored, unpacked
from tests.inbox.outbox.worker import run_outbox
from tests.inbox.test_attachments import PNG, file, send_files
from tests.inbox.whatsapp.conftest import meta, number  # noqa: F401
from tests.inbox.whatsapp.number import ANA
from tests.stack import Stack

STRUCTURE = """
    SELECT split_part(indexdef, ' WHERE ', 1) FROM pg_indexes WHERE schemaname = 'public'
    UNION SELECT concat(tablename, policyname, qual) FROM pg_policies
    UNION SELECT concat(relname, relrowsecurity, relforcerowsecurity) FROM pg_class
          WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace
    UNION SELECT concat(conrelid::regclass, conname) FROM pg_constraint WHERE contype = 'f'
    UNION SELECT concat(table_name, privilege_type) FROM information_schema.table_privileges
          WHERE grantee = %s
    UNION SELECT concat(pg_get_functiondef(oid), has_function_privilege('public', oid, 'EXECUTE'))
          FROM pg_proc WHERE starts_with(proname, 'balcao_')
"""


def structure():
    return set(owner.run(STRUCTURE, settings.DATABASES["default"]["USER"]))


def pack(path, members):
    with tarfile.open(path, "w:gz") as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))


def edited(members, name, **changes):
    return members | {name: json.dumps(json.loads(members[name]) | changes).encode()}


def test_everything_works_again_under_other_roles(acme, rival, number, meta, archive, move_out):  # noqa: F811
    returns, _theirs = acme.learn(*RETURNS), rival.learn(*DELIVERY)
    (attachment,) = send_files(acme, file("foto.png")).json()["attachments"]
    id = number.hear(ANA.says("Oi"))
    acme.post(f"conversations/{id}/messages", text="It may leave after the backup")
    browser, before = acme.browser(), structure()
    assert "2 organization(s) and 3 stored file(s)" in said("backup", archive)
    assert stat.S_IMODE(archive.stat().st_mode) == 0o600

    move_out()
    said("migrate")  # tables with nothing in them count as empty
    connection.close_pool()
    said("restore", archive)
    assert structure() == before
    assert acme.request("GET", f"attachments/{attachment['id']}").getvalue() == PNG
    assert rival.request("GET", f"documents/{returns}").status_code == 404
    assert browser.get(f"/inbox/{id}/").status_code == 200
    answer = acme.messages(acme.ask("Posso devolver um produto?", "bia"), "ai")[0]
    assert answer["citations"][0]["document_id"] == returns
    run_outbox()
    number.reply(id, "This one is new")
    assert number.deliveries(id) == ["unknown", "sent"] and len(meta.sent) == 1

    with pytest.raises(CommandError, match="is running on this database"):
        said("restore", archive)
    connection.close_pool()
    with pytest.raises(CommandError, match="not empty"):
        said("restore", archive)


def test_files_that_come_and_go_meanwhile_match_the_dump(acme, archive, monkeypatch):
    acme.learn(*RETURNS, external_id="returns")
    send_files(acme, file("lost.png"))
    (lost,) = owner.run("SELECT file FROM inbox_attachment")
    default_storage.delete(lost)
    copy, edits = Copier._copy, [DELIVERY]

    def copy_after_a_replacement(self, name):
        if edits:
            acme.learn(*edits.pop(), external_id="returns")
        return copy(self, name)

    monkeypatch.setattr(Copier, "_copy", copy_after_a_replacement)
    assert lost in said("backup", archive)
    members = unpacked(archive)
    (kept,) = [name for name in members if name.startswith("uploads/")]
    assert kept.removeprefix("uploads/").encode() in members["database.sql"]
    assert DELIVERY[1].encode() in members[kept]
    assert json.loads(members["inventory.json"])["missing_files"] == [lost]


def test_bad_archives_are_refused_and_leave_nothing(acme, archive, move_out, tmp_path, monkeypatch):
    acme.learn(*RETURNS)
    said("backup", archive)
    whole, members, bad = archive.read_bytes(), unpacked(archive), tmp_path / "bad.tar.gz"
    broken = members["database.sql"].replace(b"CREATE POLICY", b"CREATE PELICY")
    move_out()
    for content, reason in [
        (whole[: len(whole) // 2], "cut short"),
        (whole[:-4], "cut short"),
        (b"", "cut short"),
        ({"photo.png": PNG}, "not a whole backup"),
        ({k: v for k, v in members.items() if "uploads" not in k}, "does not hold"),
        (members | {"uploads/../../x": b""}, "leads out"),
        (members | {str(tmp_path / "x"): b""}, "leads out"),
        (edited(members, "manifest.json", format_version=2), "format_version is 2"),
        (edited(members, "manifest.json", migrations=["inbox.9999_later"]), "a newer Balcão"),
        (members | {"database.sql": broken}, "psql failed.*PELICY"),
    ]:
        bad.write_bytes(content) if isinstance(content, bytes) else pack(bad, content)
        with pytest.raises(CommandError, match=reason):
            said("restore", bad)
        assert not owner.tables() and not stored(tmp_path)

    # As after a kill, nothing is cleared away.
    with monkeypatch.context() as patch, pytest.raises(CommandError):
        patch.setattr(restoring, "_clear", lambda: None)
        said("restore", bad)
    with pytest.raises(CommandError, match="has not finished"):
        said("migrate")
    said("restore", archive)
    assert len(stored(tmp_path)) == len(acme.get("documents")["results"]) == 1


@pytest.fixture
def behind(database):
    """The database lacks one migration."""
    call_command("migrate", "sessions", "zero", verbosity=0, skip_checks=True)
    yield
    call_command("migrate", verbosity=0, skip_checks=True)


@pytest.mark.launcher
def test_an_upgrade_is_backed_up_first_and_the_copy_fills_a_new_home(acme, behind, passphrase):
    folder = settings.HOME.path / "backups"
    shutil.rmtree(folder, ignore_errors=True)
    folder.touch()
    with pytest.raises(CommandError, match="nothing was migrated"):
        said("prepare", "--quick")
    assert "django_session" not in owner.tables()
    folder.unlink()
    said("prepare", "--quick")
    (copy,) = folder.iterdir()
    assert copy.name.endswith(".tar.gz.age") and encryption.is_encrypted(copy)
    copy = copy.rename(copy.with_name("kept.tar.gz.age"))
    said("prepare", "--quick")
    assert list(folder.iterdir()) == [copy]
    plain = pyrage.passphrase.decrypt(copy.read_bytes(), passphrase)
    assert b"TABLE public.django_session" not in gzip.decompress(plain)

    with Stack() as stack:
        home, again = Home(stack.home), stack.home / "again.tar.gz"
        restored = stack.run("restore", copy, BALCAO_BACKUP_PASSPHRASE=passphrase)
        assert "Restored 1 organization" in restored.stdout
        assert home.secret("secret_key") == settings.SECRET_KEY
        assert home.secret("balcao_owner") != settings.HOME.secret("balcao_owner")
        assert "Backed up 1 organization" in stack.run("backup", again).stdout
        assert b"TABLE public.django_session" in unpacked(again)["database.sql"]
        assert not servers.postgres_is_listening(home)
