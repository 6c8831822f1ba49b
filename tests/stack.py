"""The real `balcao up` in a child process, for tests and benchmarks."""

import contextlib
import json
import shutil
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import httpx2
import psutil
import psycopg

from config.home import OWNER_ROLE, Home
from tests.api import Api, eventually
from tests.environment import isolated
from tests.template import copy_database

QUICK_LOGINS = {"DJANGO_SETTINGS_MODULE": "tests.stack_settings"}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


class LiveTenant(Api):
    def __init__(self, send, slug, credentials):
        super().__init__(send, credentials["api_key"])
        self.slug = slug
        self.email, self.password = credentials["admin_email"], credentials["admin_password"]

    def learn(self, title, text, **fields):
        id = self.post("documents", title=title, text=text, **fields)["id"]
        eventually(lambda: self.get(f"documents/{id}")["status"] == "ready")
        return id


class Stack:
    def __init__(self, **environment):
        self.home = Path(tempfile.mkdtemp(prefix="balcao-live-"))
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        own = {"BALCAO_HOME": str(self.home), "DJANGO_SETTINGS_MODULE": "config.settings"}
        self.environment = isolated() | own | environment
        self.http = httpx2.Client(base_url=self.url, timeout=60, trust_env=False)
        self.process = self.console = None

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()
        self.http.close()
        shutil.rmtree(self.home)

    @property
    def output(self):
        return (self.home / "output.txt").read_text()

    @property
    def log(self):
        return (self.home / "logs" / "balcao.log").read_text()

    @property
    def sockets(self):
        return Home(self.home).sockets

    def start(self, *arguments, from_nothing=False):
        is_new = not Home(self.home).postgres_data.exists()
        if is_new and not from_nothing and "DATABASE_URL" not in self.environment:
            copy_database(Home(self.home))
        command = [sys.executable, "-m", "config", "up", "--port", str(self.port), *arguments]
        with (self.home / "output.txt").open("w") as output:
            self.process = subprocess.Popen(
                command, env=self.environment, stdout=output, stderr=subprocess.STDOUT
            )
        eventually(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, 300)
        assert self.process.poll() is None, self.output

    def wait_until_healthy(self):
        def is_healthy():
            with contextlib.suppress(httpx2.TransportError):
                return self.http.get("/healthz").status_code == 200

        eventually(is_healthy, 120)

    def stop(self):
        if self.console:
            self.console.communicate()
            self.console = None
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(60)

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def child(self, word):
        """The supervised process whose command line holds the word, other than in a path."""
        for child in psutil.Process(self.process.pid).children():
            with contextlib.suppress(psutil.NoSuchProcess):
                words = [child.name(), *(part for part in child.cmdline() if "/" not in part)]
                if word in " ".join(words):
                    return child
        return None

    def database_url(self, role):
        return Home(self.home).database_url(role)

    def sql(self, statement, parameters=None):
        """As the owner, who sees every organization."""
        with psycopg.connect(self.database_url(OWNER_ROLE), autocommit=True) as connection:
            cursor = connection.execute(statement, parameters)
            return [] if cursor.description is None else cursor.fetchall()

    def run(self, *arguments, **environment):
        return subprocess.run(
            [sys.executable, "-m", "config", *map(str, arguments)],
            env={**self.environment, **environment},
            capture_output=True,
            text=True,
        )

    def python(self, code):
        """What the code prints, run by Django on this stack's database."""
        self.console = self.console or subprocess.Popen(
            [sys.executable, str(Path(__file__).with_name("console.py"))],
            env={**self.environment, "PYTHONSAFEPATH": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        print(json.dumps(code), file=self.console.stdin, flush=True)
        printed, error = json.loads(self.console.stdout.readline())
        assert not error, error
        return printed

    def command(self, *arguments):
        """What a `balcao` command prints. Faster than `run`, which starts a process."""
        return self.python(f"from django.core import management as m; m.call_command(*{arguments})")

    def send(self, method, url, body, headers):
        content = json.dumps(body) if isinstance(body, dict) else body
        headers = {**headers, "Content-Type": "application/json"}
        return self.http.request(method, url, content=content, headers=headers)

    def log_in(self, tenant):
        """The Cookie header of its admin's session."""
        token = self.http.get("/login/").cookies["csrftoken"]
        form = {"username": tenant.email, "password": tenant.password, "csrfmiddlewaretoken": token}
        session = self.http.post("/login/", data=form).cookies["sessionid"]
        self.http.cookies.clear()
        return f"sessionid={session}"

    def tenant(self, language="pt-br"):
        slug = f"org-{uuid.uuid4().hex[:8]}"
        made = self.command("create_org", slug, "--language", language, "--json")
        return LiveTenant(self.send, slug, json.loads(made))
