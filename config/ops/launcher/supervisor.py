"""Runs child processes, restarts those that die, and leaves none behind."""

import contextlib
import json
import os
import signal
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO, Any

import psutil

from config.home import Home, write_private
from config.ops.launcher.errors import CannotStart, failure
from config.ops.launcher.log_file import LogFile

RESTART_DELAY_SECONDS = 1
START_TIMEOUT_SECONDS = 180
POLL_SECONDS = 0.1


@dataclass
class Service:
    name: str
    command: list[str]
    stop_signal: signal.Signals = signal.SIGTERM
    grace_seconds: float = 5
    popen_options: dict[str, Any] = field(default_factory=dict)
    before_start: Callable[[], None] = lambda: None


@dataclass
class Child:
    service: Service
    process: subprocess.Popen[str]
    born_at: float
    reader: threading.Thread
    last_lines: deque[str]


class Supervisor:
    def __init__(self, home: Home) -> None:
        self._children: dict[str, Child] = {}
        self._record = home.path / "processes.json"
        self.log_file = home.private_folder("logs") / "balcao.log"
        self._log = LogFile(self.log_file)

    def end_orphans(self) -> None:
        """Ends what a killed supervisor of this home left running."""
        recorded = json.loads(self._record.read_text()) if self._record.exists() else []
        for pid, born_at, stop_signal in reversed(recorded):
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(pid)
                # Process ids are reused: the start time tells whether it is still the same one.
                if abs(process.create_time() - born_at) < 2:
                    process.send_signal(stop_signal)
                    _wait_then_kill(process, 3)

    def start(self, service: Service) -> None:
        service.before_start()
        process = subprocess.Popen(
            service.command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            # Ctrl-C then reaches the supervisor alone, which stops the children in order.
            start_new_session=True,
            **service.popen_options,
        )
        lines: deque[str] = deque(maxlen=30)
        reader = threading.Thread(
            target=self._relay, args=(service.name, process.stdout, lines), daemon=True
        )
        born_at = psutil.Process(process.pid).create_time()
        self._children[service.name] = Child(service, process, born_at, reader, lines)
        reader.start()
        records = [
            (c.process.pid, c.born_at, c.service.stop_signal) for c in self._children.values()
        ]
        write_private(self._record, json.dumps(records))

    def wait_until(self, is_ready: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        while not is_ready():
            for child in self._dead():
                child.reader.join(timeout=1)
                raise failure(f"{child.service.name} did not start", "".join(child.last_lines))
            if time.monotonic() > deadline:
                raise CannotStart(f"{what} did not become ready; see {self.log_file}")
            time.sleep(POLL_SECONDS)

    def watch(self) -> None:
        while True:
            time.sleep(RESTART_DELAY_SECONDS)
            for child in self._dead():
                self._log.add("supervisor", f"{child.service.name} stopped; restarting it", "error")
                _kill_group(child.process.pid)
                try:
                    self.start(child.service)
                except OSError as error:
                    self._log.add("supervisor", str(error), "error")

    def stop(self, *last: str) -> None:
        """Stops every child, those named in `last` after the others."""
        children = list(self._children.values())
        _stop_together([child for child in children if child.service.name not in last])
        _stop_together([child for child in children if child.service.name in last])
        self._children.clear()
        self._record.unlink(missing_ok=True)

    def _dead(self) -> list[Child]:
        return [child for child in self._children.values() if child.process.poll() is not None]

    def _relay(self, name: str, stream: IO[str], last_lines: deque[str]) -> None:
        with stream:
            for line in stream:
                last_lines.append(line)
                if line.strip():
                    self._log.add(name, line.rstrip())


def _stop_together(children: list[Child]) -> None:
    for child in children:
        child.process.send_signal(child.service.stop_signal)
    started = time.monotonic()
    for child in children:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.process.wait(max(0, started + child.service.grace_seconds - time.monotonic()))
        _kill_group(child.process.pid)
        child.process.wait()


def _wait_then_kill(process: psutil.Process, grace_seconds: float) -> None:
    deadline = time.monotonic() + grace_seconds
    with contextlib.suppress(psutil.NoSuchProcess):
        while process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                _kill_group(process.pid)
            time.sleep(POLL_SECONDS / 2)


def _kill_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
