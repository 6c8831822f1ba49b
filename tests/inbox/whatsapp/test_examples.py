"""The manual's example clients, against this process over HTTP."""

import subprocess
import sys
import threading
from pathlib import Path
from wsgiref.simple_server import make_server

import pytest
from django.core.handlers.wsgi import WSGIHandler

from tests.api import RETURNS, eventually
from tests.inbox.outbox.worker import run_outbox
from tests.stack import free_port

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"


@pytest.mark.parametrize("name", ["webhook_client.py", "whatsapp_client.py"])
def test_an_example_prints_the_answer(acme, settings, name):
    port = free_port()
    settings.WHATSAPP_API_BASE_URL, settings.ALLOW_PRIVATE_URLS = f"http://127.0.0.1:{port}", True
    acme.learn(*RETURNS)

    def work():
        run_outbox()
        for conversation in acme.get("conversations")["results"]:
            acme.run_agent(conversation["id"])
        return client.poll() is not None

    with make_server("127.0.0.1", 0, WSGIHandler()) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        command = [sys.executable, EXAMPLES / name, acme.key, "como faço para trocar um produto?"]
        command += ["--url", f"http://127.0.0.1:{server.server_port}"]
        command += ["--port", str(port)] if "whatsapp" in name else []
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as client:
            eventually(work, 90)
            assert "30 dias" in client.stdout.read() and client.returncode == 0
        server.shutdown()
    assert acme.get("webhooks")["results"] == acme.get("channels")["results"] == []
