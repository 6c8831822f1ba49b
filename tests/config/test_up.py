import contextlib
import os
import re
import socket
import stat
import time

import psutil
import pytest
from django.conf import settings

from config.home import APP_ROLE, OWNER_ROLE
from config.ops.launcher.errors import DISK_FULL, failure
from tests.api import Api, eventually
from tests.stack import Stack, free_port

pytestmark = pytest.mark.launcher


def refusal(result):
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    return line


def of_each(processes, read):
    """Skips those that have ended, as PostgreSQL's do whenever a connection closes."""
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                yield read(process)


def running(processes):
    return list(of_each(processes, psutil.Process.name))


def test_the_demo_survives_a_kill_and_a_repeat_and_leaves_no_process():
    with Stack() as stack:
        stack.start("--demo", from_nothing=True)
        demo = Api(stack.send, re.search(r"API key +(\S+)", stack.output)[1])
        password = re.search(r"Password +(\S+)", stack.output)[1]
        assert stat.S_IMODE((stack.home / "secrets.json").stat().st_mode) == 0o600
        first = demo.get("conversations")["results"][-1]["id"]
        assert eventually(lambda: demo.messages(first, "ai"))[0]["citations"]
        before = [demo.get("documents"), demo.messages(first)]

        orphans = stack.children()
        stack.child("postgres").kill()
        stack.process.kill()
        stack.process.wait()
        copies = stack.home / "backups"
        assert not copies.exists()
        copies.mkdir()
        for name, days in {"before-upgrade-old": 8, "before-upgrade-new": 6, "mine": 9}.items():
            (copies / name).touch()
            os.utime(copies / name, (0, time.time() - days * 24 * 3600))
        # A second start must need no network.
        nowhere = f"http://127.0.0.1:{free_port()}"
        stack.environment |= {"HF_ENDPOINT": nowhere, "BALCAO_CONDA_CHANNEL": nowhere}
        stack.start("--demo")
        assert not running(orphans)
        assert password in stack.output
        assert {copy.name for copy in copies.iterdir()} == {"before-upgrade-new", "mine"}
        assert [demo.get("documents"), demo.messages(first)] == before

        children = stack.children()
        stack.stop()
        assert stack.process.returncode == 0 and len(children) > 6
        assert not running(children)


def test_it_listens_on_loopback_alone(live):
    listening = [
        connection.laddr
        for connections in of_each(live.children(), lambda child: child.net_connections("tcp"))
        for connection in connections
        if connection.status == psutil.CONN_LISTEN
    ]
    assert listening == [("127.0.0.1", live.port)]


def test_a_second_up_on_the_same_home_is_refused(live):
    assert "already running" in refusal(live.run("up", "--port", free_port()))
    assert live.http.get("/login/").status_code == 200


def test_a_busy_port_is_named():
    with Stack() as stack, socket.create_server(("127.0.0.1", stack.port)):
        assert f"port {stack.port} is in use" in refusal(stack.run("up", "--port", stack.port))


def test_it_wants_the_postgres_that_made_the_data_and_a_failed_download_is_one_line(tmp_path):
    nowhere = f"http://127.0.0.1:{free_port()}/channel"
    with Stack(BALCAO_CACHE=str(tmp_path), BALCAO_CONDA_CHANNEL=nowhere) as stack:
        (stack.home / "postgres").mkdir()
        (stack.home / "postgres" / "PG_VERSION").write_text("17\n")
        assert "could not download PostgreSQL 17" in refusal(stack.run("up", "--port", stack.port))


def test_a_childs_full_disk_is_named():
    output = 'initdb: error: could not write file "x": No space left on device\ninitdb: removing'
    assert str(failure("could not create the database", output)) == DISK_FULL


def test_a_command_with_no_instance_says_so():
    with Stack() as stack:
        assert "Is `balcao up` running" in refusal(stack.run("create_org", "acme"))


def external(role):
    return {
        "DATABASE_URL": settings.HOME.database_url(role),
        "DATABASE_ADMIN_URL": settings.HOME.database_url(OWNER_ROLE),
        "REDIS_URL": settings.REDIS_URL,
    }


@pytest.mark.parametrize("command", [["up"], ["web"], ["worker", "background"]])
def test_it_refuses_to_serve_as_a_role_that_bypasses_policies(database, command):
    with Stack(**external(OWNER_ROLE)) as stack:
        port = [] if "worker" in command else ["--port", stack.port]
        line = refusal(stack.run(*command, *port))
    assert "bypasses row-level security" in line and "CREATE ROLE" in line


def test_urls_replace_the_embedded_servers_and_the_address_shown(acme):
    with Stack(**external(APP_ROLE), BALCAO_URL="http://Support.example/") as stack:
        stack.start()
        assert "ready at http://support.example/\n" in stack.output
        assert "http://support.example/inbox/" in stack.output
        id = Api(stack.send, acme.key).say("oi")
        eventually(lambda: acme.messages(id, "ai"))
        assert not (stack.home / "postgres").exists()
        assert not {"postgres", "valkey-server"} & set(running(stack.children()))
