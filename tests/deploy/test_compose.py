"""What can be known of the Compose file without running it. `rehearsal.py` runs it."""

import os
import time
from pathlib import Path

import yaml
from django.core.management import load_command_class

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


def test_only_the_migration_is_given_the_owner():
    secrets = ("DATABASE_ADMIN_URL", "OWNER_PASSWORD")
    given = {name for name, each in OURS.items() if any(each["environment"][s] for s in secrets)}
    assert given == {"migrate"}


def test_the_probe_wants_a_fresh_pulse(tmp_path):
    pulse = tmp_path / "pulse"
    assert problem_with(str(pulse))
    pulse.touch()
    assert problem_with(str(pulse)) is None
    os.utime(pulse, (time.time() - 2 * STALE_SECONDS,) * 2)
    assert "no pulse" in problem_with(str(pulse))
