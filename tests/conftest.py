"""Real PostgreSQL and Valkey for the whole run, used as the role that row-level security binds."""

import os
import shutil
from unittest import mock

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections

from config.ops.heartbeats import broker
from config.ops.launcher import servers
from config.ops.launcher.supervisor import Supervisor
from retrieval.encoders.choice import fetch_model
from tenants.lib import sandbox
from tenants.postgres.isolation import SHARED_TABLES
from tests.cast import Tenant
from tests.preloaded import PreloadedSandbox
from tests.stack import QUICK_LOGINS, Stack
from tests.standins.smtp import SmtpServer
from tests.template import copy_database


@pytest.fixture(scope="session", autouse=True)
def local_models():
    fetch_model(settings.EMBEDDING_MODEL)
    fetch_model(settings.RERANKER_MODEL)
    yield
    shutil.rmtree(settings.HOME.path)


@pytest.fixture(scope="session")
def services(django_db_blocker):
    supervisor = Supervisor(settings.HOME)
    copy_database(settings.HOME)
    for database in settings.DATABASES.values():
        database["PASSWORD"] = settings.HOME.secret(database["USER"])
    try:
        servers.start_postgres(settings.HOME, supervisor)
        servers.start_valkey(settings.HOME, supervisor)
        django_db_blocker.unblock()
        with connections["owner"].cursor() as cursor:  # this data need not outlive a power cut
            cursor.execute("ALTER SYSTEM SET fsync = off")
            cursor.execute("SELECT pg_reload_conf()")
        call_command("migrate", verbosity=0, skip_checks=True)
        yield
    finally:
        connections.close_all()
        connection.close_pool()
        supervisor.stop()
        servers.remove_sockets(settings.HOME)


@pytest.fixture(scope="session")
def preloaded_sandbox():
    with PreloadedSandbox(sandbox.run) as preloaded:
        yield preloaded


@pytest.fixture
def database(services, preloaded_sandbox):
    """Transactions really commit, so each test's rows are deleted after it."""
    with mock.patch.object(sandbox, "run", preloaded_sandbox.run):
        yield
    connection.close()
    owner = connections["owner"]
    tables = set(owner.introspection.table_names()) - set(SHARED_TABLES)
    tables |= {"tenants_user", "tenants_loginfailure", "django_session"}
    deletes = [f"DELETE FROM {table}" for table in tables]
    with owner.cursor() as cursor:
        cursor.execute("; ".join(["SET LOCAL session_replication_role = replica", *deletes]))


@pytest.fixture
def acme(database):
    """An organization that answers with no wait. No worker runs: tests call `run_agent`."""
    return Tenant("acme")


@pytest.fixture
def rival(database):
    return Tenant("rival")


@pytest.fixture(scope="session")
def live():
    """`balcao up` itself, on a home of its own. Tests make their own organization in it."""
    with Stack(BALCAO_ALLOW_PRIVATE_URLS="true", **QUICK_LOGINS) as stack:
        stack.start()
        yield stack


@pytest.fixture(scope="session")
def require_program():
    """Skips where the program is missing, except in CI, where a skip would hide a failure."""

    def path_of(name):
        if path := shutil.which(name):
            return path
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return path_of


@pytest.fixture
def own_mail(services, settings):
    """The server that EMAIL_URL names, with nothing yet counted against the limits on mail."""
    broker().flushall()
    with SmtpServer() as server:
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        settings.DEFAULT_FROM_EMAIL = "Shop <no-reply@shop.example>"
        yield server


@pytest.fixture
def patient_readers(monkeypatch):
    """OCR and speech run at low priority, so beside other tests they may take many times longer."""
    for limit in (
        "retrieval.extraction.limits.MAX_SECONDS",
        "retrieval.extraction.limits.MAX_SCAN_SECONDS",
        "retrieval.extraction.entry.LAYOUT_SECONDS",
        "agents.attachments.pictures.MAX_SECONDS",
        "agents.attachments.pictures.COUNTING_SECONDS",
        "agents.attachments.speech.transcribing.MAX_SECONDS",
    ):
        monkeypatch.setattr(limit, 3600)
