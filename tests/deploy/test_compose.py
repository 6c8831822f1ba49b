"""What can be known of the Compose file without running it. `rehearsal.py` runs it."""

import os
import subprocess
import time
from pathlib import Path

import pytest
import yaml
from django.core.management import load_command_class

from config.ops.public_url import PublicUrl
from config.probe import STALE_SECONDS, problem_with

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
OURS = {name: service for name, service in SERVICES.items() if "build" in service}


def test_every_command_is_one_that_balcao_takes_and_keeps_the_pulse_that_is_checked():
    for service in OURS.values():
        _balcao, name, *arguments = service["command"]
        parser = load_command_class("config", name).create_parser("balcao", name)
        options = parser.parse_args(arguments)
        if name in ("worker", "beat"):
            assert str(options.pulse) == service["healthcheck"]["test"][-1]


def test_only_migrations_and_backups_are_given_the_owner_and_the_passphrase():
    secrets = ("DATABASE_ADMIN_URL", "OWNER_PASSWORD", "BALCAO_BACKUP_PASSPHRASE")
    given = {name for name, each in OURS.items() if any(each["environment"][s] for s in secrets)}
    assert given == {"migrate", "backup"}


def test_the_probe_wants_a_fresh_pulse(tmp_path):
    pulse = tmp_path / "pulse"
    assert problem_with(str(pulse))
    pulse.touch()
    assert problem_with(str(pulse)) is None
    os.utime(pulse, (time.time() - 2 * STALE_SECONDS,) * 2)
    assert "no pulse" in problem_with(str(pulse))


def start_proxy(url, port):
    command = ["sh", ROOT / "deploy/start-proxy.sh", "printenv", "TLS_SITE"]
    environment = {"PATH": os.environ["PATH"], "TLS_SITE": url, "PUBLIC_PORT": port}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("url", "port", "site"),
    [
        ("https://help.example.com/", "443", "https://help.example.com"),
        (" HTTPS://Help.Example.com:443/ ", "443", "https://help.example.com:443"),
        ("https://help.example.com:8443/", "8443", "https://help.example.com:8443"),
        ("https://[2001:db8::1]/", "443", "https://[2001:db8::1]"),
        ("http://help.example.com/", "443", "http://help.example.com"),
    ],
)
def test_each_spelling_of_the_address_reaches_caddy_with_no_path(url, port, site):
    assert start_proxy(url, port).stdout == f"{site}\n"
    assert PublicUrl.parse(url) == PublicUrl.parse(site)


def test_the_proxy_says_so_when_its_port_is_not_published():
    started = start_proxy("https://help.example.com:8443", "443")
    assert started.returncode == 1 and "PUBLIC_PORT=8443" in started.stderr


def test_ipv6_is_added_to_the_network_that_the_proxy_is_trusted_on():
    plain, with_tls = (
        yaml.safe_load((ROOT / name).read_text())["networks"]["front"]["ipam"]["config"]
        for name in ("docker-compose.yml", "deploy/tls.yml")
    )
    assert with_tls[:-1] == plain and "::/64" in with_tls[-1]["subnet"]
