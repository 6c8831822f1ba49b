import io

import pytest
from django.core.management import call_command

from config.ops.backups.database import run
from config.ops.doctor import workers
from config.ops.heartbeats import broker
from tests.api import eventually
from tests.stack import Stack


def problems():
    output = io.StringIO()
    with pytest.raises(SystemExit, match="1"):  # no worker runs in this process
        call_command("doctor", stdout=output)
    return [line for line in output.getvalue().splitlines() if line.startswith("problem")]


def test_a_running_instance_is_healthy(live):
    result = eventually(lambda: (result := live.run("doctor")).returncode == 0 and result)
    assert "PostgreSQL 18" in result.stdout and "pgvector    0.8" in result.stdout


@pytest.mark.launcher
def test_a_new_home_is_told_to_start_and_a_bad_variable_is_named():
    with Stack() as stack:
        result = stack.run("doctor")
        assert (result.returncode, result.stderr) == (1, "")
        assert "has not been set up" in result.stdout and "Run `balcao up`" in result.stdout
        (line,) = stack.run("doctor", RAG_EF_SEARCH_LOW="many").stderr.splitlines()
        assert "RAG_EF_SEARCH_LOW" in line


def test_it_finds_faults_and_its_repairs_work(acme, settings, monkeypatch):
    monkeypatch.setattr(workers, "PATIENCE_SECONDS", 0)
    settings.ALLOW_PRIVATE_URLS = True
    acme.post("webhooks", url="http://127.0.0.1:1/never-called")
    broker().flushall()  # an earlier test may have run workers and beat
    run("DELETE FROM django_celery_beat_periodictask")
    usual = problems()
    assert [line.split()[1] for line in usual] == ["workers", "workers", "beat"]

    run("ALTER TABLE inbox_message DISABLE ROW LEVEL SECURITY")
    run("CREATE POLICY everyone ON inbox_contact USING (true)")
    run("GRANT EXECUTE ON FUNCTION balcao_organizations TO PUBLIC")
    run("DROP POLICY tenant ON inbox_attachment")
    weakened, lacking = problems()[:2]
    repairs = weakened.partition("`balcao migrate`: ")[2]
    run(repairs)
    call_command("migrate", verbosity=0, skip_checks=True)
    assert repairs.count(";") == 3 and "inbox_attachment" in lacking
    assert problems() == usual

    run("UPDATE tenants_organization SET agent_model = 'gemini:any'")
    settings.SECRET_KEY = "another" * 8
    no_key, unreadable = problems()[:2]
    assert "For acme" in no_key and "GEMINI_API_KEY" in no_key
    assert "encrypted with another key" in unreadable
