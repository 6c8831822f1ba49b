import os
import sys
from datetime import UTC, datetime, time

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError

from config.ops.backups import bucket, schedule
from config.ops.backups import database as owner
from config.ops.backups.places import installation_mark
from config.ops.backups.plan import Plan
from config.ops.doctor.backups import backups
from tests.config.backups.helpers import said
from tests.dump import tables_holding
from tests.inbox.test_attachments import file, send_files
from tests.standins.s3 import BUCKET, KEYS, S3StandIn


@pytest.fixture(autouse=True)
def years_old(acme):
    owner.run("UPDATE tenants_organization SET created_at = '2019-06-01'")


@pytest.fixture
def folder(settings, tmp_path, monkeypatch):
    """The plan's place, for this process and for a child."""
    monkeypatch.setenv("BALCAO_BACKUP_TO", str(tmp_path))
    monkeypatch.setenv("BALCAO_BACKUP_KEEP", "2")
    settings.BACKUP_PLAN = Plan.from_environment()
    return tmp_path


@pytest.fixture
def ours(settings):
    return lambda day: f"balcao-{installation_mark(settings.SECRET_KEY)}-{day}-050000.tar.gz"


def names(folder):
    return {each.name for each in folder.iterdir() if not each.name.startswith("erasures-")}


def let_pass(hours):
    owner.run("UPDATE config_backupresult SET at = at - make_interval(hours => %s)", hours)


def doctor():
    return " ".join(f"{finding.level}: {finding.text}" for finding in backups())


def test_only_our_own_old_backups_are_pruned(acme, folder, ours):
    others = {"notes.txt", "balcao-0badc0de-20200101-050000.tar.gz", ours(20200101) + ".copy"}
    killed = ours(20200103) + ".x1y2.partial"
    for name in [*others, killed, ours(20200101), ours(29990101), ours(29990102)]:
        (folder / name).touch()
    said("backup")
    (made,) = names(folder) - others - {ours(29990102)}
    assert names(folder) == {made, ours(29990102), *others} and (folder / made).stat().st_size
    assert said("backup", "--if-due") == ""


def test_a_database_begun_anew_prunes_no_backup_of_the_lost_one(acme, folder, ours):
    lost = {ours(20190101), ours(20190102), ours(20190103)}
    for name in lost:
        (folder / name).touch()
    said("backup")
    assert lost < names(folder)


def test_the_last_whole_backup_outlasts_those_that_lack_files(acme, folder, ours):
    send_files(acme, file("lost.png"))
    default_storage.delete(*owner.run("SELECT file FROM inbox_attachment"))
    for name in [ours(20200101), ours(20200102), ours(20200103), ours(20200104)]:
        (folder / name).touch()
    for name in [ours(20200103), ours(20200104)]:
        (folder / f"{name}.incomplete").touch()
    said("backup")
    old = {name for name in names(folder) if "-2020" in name}
    assert old == {ours(20200102), ours(20200104), f"{ours(20200104)}.incomplete"}
    assert "It lacks 1 file(s)" in doctor()


def test_a_failure_prunes_nothing_and_shows_until_the_next_success(acme, folder, ours, monkeypatch):
    admin = acme.browser()
    assert "Ainda não foi feito nenhum backup" in admin.get("/admin/").text
    assert "warning: No backup has been made" in doctor()
    old = {ours(20200101), ours(20200102), ours(20200103)}
    for name in old:
        (folder / name).touch()
    with monkeypatch.context() as patch, pytest.raises(CommandError, match="disk is full"):
        patch.setattr("tenants.lib.disk.KEPT_FROM_FILES", 10**18)
        said("backup")
    assert names(folder) == old and "failed: the disk is full" in doctor()
    page = admin.get("/admin/").text
    assert "A última tentativa falhou" in page and "the disk is full" not in page
    acme.admin.is_superuser = True
    acme.admin.save()
    assert "the disk is full" in admin.get("/admin/").text

    said("backup", "--if-due")
    page = admin.get("/admin/").text
    assert "Último backup concluído" in page and "falhou" not in page and "atrasado" not in page
    assert doctor().startswith("ok: The last good backup was made") and "failed" not in doctor()
    let_pass(28)
    assert "atrasado" in admin.get("/admin/").text and "The next is late" in doctor()


@pytest.mark.launcher
def test_a_child_makes_what_is_due_and_one_that_is_killed_is_noted(acme, folder, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "config.settings")
    with monkeypatch.context() as patch:
        patch.setattr(
            schedule, "COMMAND", [sys.executable, "-c", "import os; os.kill(os.getpid(), 9)"]
        )
        schedule.keep()
    schedule.keep()  # too soon to try again
    assert "ended by signal 9" in doctor() and not names(folder)
    let_pass(1)
    schedule.keep()
    assert len(names(folder)) == 1 and "failed" not in doctor()
    assert not schedule._has_work()
    acme.ok("DELETE", f"contacts/{acme.conversation(acme.say('oi'))['contact']['id']}")
    assert schedule._has_work()


def test_a_bucket_keeps_backups_and_the_record_and_restores_from_them(
    acme, settings, passphrase, move_out, ours, monkeypatch
):
    monkeypatch.setattr(bucket.TRANSFER, "multipart_threshold", 1024)
    send_files(acme, file("zqana.bin", os.urandom(2048)))
    with S3StandIn() as s3:
        settings.BACKUP_PLAN = Plan(f"s3://{BUCKET}/nightly/", (time(5),), kept=1)
        settings.BACKUP_S3 = {
            "endpoint_url": s3.url,
            "region_name": "us-east-1",
            "aws_access_key_id": KEYS["access_key"],
            "aws_secret_access_key": KEYS["secret_key"],
        }
        others = {ours(20200101), f"nightly/older/{ours(20200101)}"}
        for key in [*others, f"nightly/{ours(20200101)}"]:
            s3.backend.put_object(BUCKET, key, b"")
        said("backup")
        made, record = sorted(s3.names - others)
        assert made.endswith(".tar.gz.age") and others < s3.names

        acme.ok("DELETE", f"contacts/{acme.get('contacts')['results'][0]['id']}")
        s3.is_down = True
        with pytest.raises(CommandError, match=r"AccessDenied|Forbidden"):
            said("backup", "--if-due")
        s3.is_down = False
        assert said("backup", "--if-due") == ""
        (settings.HOME.path / record.removeprefix("nightly/")).unlink()

        move_out()
        settings.BACKUP_PLAN = None
        with pytest.raises(CommandError, match="there is no s3://"):
            said("restore", f"s3://{BUCKET}/absent.tar.gz")
        assert "Repeated 1 erasure(s)" in said("restore", f"s3://{BUCKET}/{made}")
    assert not tables_holding("zqana") and not list((settings.HOME.path / "backups").glob("in-*"))


def test_the_next_turn_is_the_next_of_the_days_times(monkeypatch):
    monkeypatch.setenv("BALCAO_BACKUP_TO", "/backups")
    monkeypatch.setenv("BALCAO_BACKUP_AT", "17:30, 5:00")
    plan = Plan.from_environment()
    morning, evening = (
        datetime(2030, 1, 31, 5, tzinfo=UTC),
        datetime(2030, 1, 31, 17, 30, tzinfo=UTC),
    )
    assert plan.next_after(morning) == evening
    assert plan.next_after(evening) == datetime(2030, 2, 1, 5, tzinfo=UTC)


@pytest.mark.parametrize(
    ("name", "value"), [("TO", "backups"), ("TO", "s3://"), ("KEEP", "0"), ("AT", "25:00")]
)
def test_a_malformed_variable_is_named(monkeypatch, name, value):
    monkeypatch.setenv("BALCAO_BACKUP_TO", "/backups")
    monkeypatch.setenv(f"BALCAO_BACKUP_{name}", value)
    with pytest.raises(SystemExit, match=f"BALCAO_BACKUP_{name}"):
        Plan.from_environment()
