import io

import pytest
from django.core.management import call_command

from inbox.imports.chatwoot import client
from tests.standins.chatwoot import ACCOUNT, ChatwootStandIn


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the importer would have slept."""
    waits = []
    monkeypatch.setattr(client, "sleep", waits.append)
    return waits


@pytest.fixture
def chatwoot(monkeypatch, waits):
    with ChatwootStandIn() as stand_in:
        monkeypatch.setenv("CHATWOOT_TOKEN", stand_in.key)
        yield stand_in


@pytest.fixture
def run(acme, chatwoot):
    """Runs the command, and returns what it printed."""

    def run(*arguments, url=chatwoot.url, account=ACCOUNT):
        output = io.StringIO()
        options = ["--url", url, "--account", account, *arguments]
        call_command("import_chatwoot", "acme", *options, stdout=output, stderr=output)
        assert chatwoot.key not in output.getvalue()
        return output.getvalue()

    return run
