"""The Compose file's services as plain processes, for a Linux machine with no Docker.

Commands, variables, health checks, replica counts and order come from `docker-compose config`.
Only what a container would have to itself is rewritten: names, ports and paths.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

from config.home import cache_folder, running_as_root
from config.ops.launcher.programs import installed_programs
from tests.api import eventually
from tests.stack import free_port

ROOT = Path(__file__).parents[2]
COMPOSE_FILES = "docker-compose.yml:deploy/tls.yml"
WEB_ADDRESSES = ["127.0.0.11", "127.0.0.12"]
AS_DATABASE_USER = {"user": "nobody"} if running_as_root() else {}


@dataclass
class Container:
    process: subprocess.Popen
    check: list
    environment: dict
    log: Path

    def is_healthy(self):
        return not subprocess.run(self.check, env=self.environment, capture_output=True).returncode


class Containers:
    def __init__(self, folder, dns, **variables):
        self.folder, self.dns, self.running = folder, dns, {}
        self.ports = {name: free_port() for name in ("postgres", "valkey", "web", "proxy", "tls")}
        self.url = f"https://localhost:{self.ports['tls']}"
        self.authority = folder / "caddy/pki/authorities/local/root.crt"
        shutil.copy(ROOT / "docker-compose.yml", folder)
        shutil.copytree(ROOT / "deploy", folder / "deploy")
        variables |= {"BALCAO_URL": f"{self.url}/", "COMPOSE_FILE": COMPOSE_FILES}
        variables["PUBLIC_PORT"] = self.ports["tls"]
        (folder / ".env").write_text("".join(f"{k}={v}\n" for k, v in variables.items()))
        config = subprocess.check_output(
            ["docker-compose", "config", "--format", "json"],
            cwd=folder,
            env={"PATH": os.environ["PATH"]},
        )
        self.services = json.loads(config)["services"]

    def up(self):
        order = {name: service.get("depends_on", ()) for name, service in self.services.items()}
        for name in TopologicalSorter(order).static_order():
            for needed, dependency in self.services[name].get("depends_on", {}).items():
                self._wait_for(self.running[needed][0], dependency["condition"])
            replicas = self.services[name].get("deploy", {}).get("replicas", 1)
            for replica in range(replicas):
                self.running.setdefault(name, []).append(self.start(name, replica))
        for container in self._all():
            if container.check:
                self._wait_for(container, "service_healthy")

    def down(self):
        for container in reversed(self._all()):
            container.process.send_signal(signal.SIGINT)
            try:
                container.process.wait(30)
            except subprocess.TimeoutExpired:
                container.process.kill()

    def start(self, name, replica=0):
        service = self.services[name]
        variables = service.get("environment", {})
        environment = self._image() | {k: self._local(v, name) for k, v in variables.items()}
        command, check = (
            [self._local(word, name, replica) for word in words]
            for words in (service["command"] or [], service.get("healthcheck", {}).get("test", []))
        )
        options, check = {}, check[1:]
        if name == "postgres":
            options = AS_DATABASE_USER
            environment |= self._create_cluster(environment)
            command += ["-c", "listen_addresses=127.0.0.1", "-c", "unix_socket_directories="]
        elif name == "valkey":
            command += ["--bind", "127.0.0.1", "--port", str(self.ports["valkey"])]
            check[1:1] = ["-p", str(self.ports["valkey"])]
        elif name == "proxy":
            self._localize_caddyfile()
            mounted = {volume["target"]: volume["source"] for volume in service["volumes"]}
            command = [mounted.get(word, word) for word in command]
        log = self.folder / f"{name}-{replica}.log"
        with log.open("a") as output:
            process = subprocess.Popen(
                command, env=environment, cwd=self.folder, stdout=output, stderr=output, **options
            )
        return Container(process, check, environment, log)

    def _all(self):
        return [container for replicas in self.running.values() for container in replicas]

    def _wait_for(self, container, condition):
        process = container.process
        if condition == "service_completed_successfully":
            assert process.wait(600) == 0, container.log.read_text()
        elif condition == "service_healthy":
            eventually(lambda: process.poll() is not None or container.is_healthy(), 300)
            assert process.poll() is None, container.log.read_text()

    def _image(self):
        programs = [Path(sys.executable).parent, installed_programs(), os.environ["PATH"]]
        return {
            "PATH": os.pathsep.join(map(str, programs)),
            "PYTHONPATH": str(ROOT),
            "BALCAO_HOME": str(self.folder / "data"),
            "BALCAO_CACHE": str(cache_folder()),
            **dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(self.folder)),
        }

    def _local(self, text, name, replica=0):
        address = WEB_ADDRESSES[replica] if name == "web" else "127.0.0.1"
        port = str(self.ports["web" if name == "web" else "proxy"])
        if text in ("0.0.0.0", "8000"):
            return port if text == "8000" else address
        for theirs, ours in {
            "@postgres/": f"@127.0.0.1:{self.ports['postgres']}/",
            "//valkey:6379": f"//127.0.0.1:{self.ports['valkey']}",
            "//127.0.0.1:8000": f"//{address}:{port}",
            "/tmp/pulse": str(self.folder / f"{name}-{replica}.pulse"),
            self.services["proxy"]["networks"]["front"]["ipv4_address"]: "127.0.0.1",
        }.items():
            text = text.replace(theirs, ours)
        return text

    def _create_cluster(self, environment):
        """What the image's entry point does on an empty volume."""
        data = self.folder / "postgres"
        data.mkdir(mode=0o700)
        if AS_DATABASE_USER:
            shutil.chown(data, **AS_DATABASE_USER)
        password = self.folder / "password"
        password.write_text(environment["POSTGRES_PASSWORD"])
        server = {"PGDATA": str(data), "PGPORT": str(self.ports["postgres"])}
        options = {"env": environment | server, "cwd": "/", "text": True, **AS_DATABASE_USER}
        owner = ["--username", environment["POSTGRES_USER"], "--pwfile", password]
        settings = ["--auth=scram-sha-256", "--encoding=UTF8", "--locale=C.UTF-8"]
        subprocess.check_output(["initdb", *owner, *settings], **options)
        create = f"CREATE DATABASE {environment['POSTGRES_DB']}"
        subprocess.check_output(["postgres", "--single", "postgres"], input=create, **options)
        return server

    def _localize_caddyfile(self):
        file = self.folder / "deploy/Caddyfile"
        text = file.read_text()
        for theirs, ours in {
            "admin off": f"admin off\ndefault_bind 127.0.0.1\nhttp_port {free_port()}",
            "http://:8000": f"http://:{self.ports['proxy']}",
            "web 8000 {": f"web {self.ports['web']} {{\nresolvers {self.dns.address}",
        }.items():
            assert theirs in text
            text = text.replace(theirs, ours)
        file.write_text(text)
