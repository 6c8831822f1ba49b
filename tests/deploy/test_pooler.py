"""Behind a real PgBouncer in transaction mode, which may log in as another role than the URL's."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psycopg
import pytest
from django.conf import settings
from django.core.management import call_command

from config.home import APP_ROLE, DATABASE_NAME, OWNER_ROLE, running_as_root
from config.ops.backups.database import run
from tests.api import Api, eventually
from tests.stack import Stack, free_port, is_listening

pytestmark = pytest.mark.launcher

CONFIGURATION = """
[databases]
{databases}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
"""


@pytest.fixture
def pooler(database, require_program):
    """Starts PgBouncer, and gives the variables that lead through it."""
    program, port = require_program("pgbouncer"), free_port()
    folder = Path(tempfile.mkdtemp(prefix="balcao-pooler-"))
    folder.chmod(0o755)
    processes = []

    def start(named, logs_in_as, then="SELECT 1"):
        server = f"host={settings.HOME.postgres_sockets} dbname={DATABASE_NAME}"
        login = f"user={logs_in_as} password='{settings.HOME.secret(logs_in_as)}'"
        databases = f"pooled = {server} {login} connect_query='{then}'"
        (folder / "pgbouncer.ini").write_text(CONFIGURATION.format(databases=databases, port=port))
        user = ["--user", "nobody"] if running_as_root() else []
        processes.append(subprocess.Popen([program, "--quiet", *user, folder / "pgbouncer.ini"]))
        eventually(lambda: is_listening(port))
        return {
            "DATABASE_URL": f"postgresql://{named}@127.0.0.1:{port}/pooled",
            "DATABASE_ADMIN_URL": settings.HOME.database_url(OWNER_ROLE),
            "REDIS_URL": settings.REDIS_URL,
        }

    yield start
    for process in processes:
        process.kill()
        process.wait()
    shutil.rmtree(folder)


def start_web(stack):
    command = [sys.executable, "-m", "config", "web", "--port", str(stack.port)]
    stack.process = subprocess.Popen(command, env=stack.environment)
    eventually(lambda: is_listening(stack.port) or stack.process.poll() is not None, 120)
    assert stack.process.poll() is None


@pytest.mark.parametrize(
    ("then", "command"),
    [
        ("SELECT 1", ["worker", "background"]),
        (f"SET ROLE {APP_ROLE}", ["migrate"]),
        (f"SET SESSION AUTHORIZATION {APP_ROLE}", ["web"]),
    ],
)
def test_a_pooler_that_logs_in_as_the_owner_is_refused(pooler, then, command):
    with Stack(**pooler(APP_ROLE, OWNER_ROLE, then)) as stack:
        result = stack.run(*command, *(["--port", stack.port] if command == ["web"] else []))
    assert result.returncode == 1
    assert f"{OWNER_ROLE}: it bypasses row-level security" in result.stderr


def test_grants_reach_the_role_that_the_pooler_uses(pooler):
    run(f"REVOKE ALL ON inbox_message FROM {APP_ROLE}")
    try:
        with Stack(**pooler("known_to_the_pooler", APP_ROLE)) as stack:
            result = stack.run("migrate", "--skip-checks")
        assert result.returncode == 0, result.stderr
        assert run("SELECT has_table_privilege(%s, 'inbox_message', 'INSERT')", APP_ROLE) == [True]
        assert run("SELECT 1 FROM pg_roles WHERE rolname = 'known_to_the_pooler'") == []
    finally:
        call_command("migrate", verbosity=0, skip_checks=True)


def test_web_serves_each_organization_and_gives_up_on_a_locked_row(pooler, acme, rival):
    variables = pooler(APP_ROLE, APP_ROLE)
    with Stack(**variables) as stack:
        start_web(stack)
        ours, theirs = Api(stack.send, acme.key), Api(stack.send, rival.key)
        id = ours.say("oi")
        assert [each["id"] for each in ours.get("conversations")["results"]] == [id]
        assert theirs.get("conversations")["results"] == []

        with psycopg.connect(variables["DATABASE_ADMIN_URL"]) as holder:
            holder.execute("SELECT FROM inbox_conversation FOR UPDATE")
            assert ours.request("POST", f"conversations/{id}/take-over").status_code == 503
        # Workers share the pooler's connections, and must not inherit the timeout.
        with psycopg.connect(variables["DATABASE_URL"]) as next_user:
            assert next_user.execute("SHOW lock_timeout").fetchone() == ("0",)
