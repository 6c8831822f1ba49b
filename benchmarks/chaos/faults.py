"""What goes wrong: killed processes, and a model that fails."""

import contextlib
import random
import time
from collections.abc import Iterator
from typing import Any

import psutil

from tests.api import eventually
from tests.stack import Stack
from tests.standins.script import DROP, NOT_JSON, HttpError

VICTIMS = ("web", "worker", "worker", "worker", "valkey", "postgres")
MODEL_FAULTS = [HttpError(503), HttpError(500), HttpError(429, retry_after=1), DROP, NOT_JSON]


def model_script(seed: int, calls: int) -> list[Any]:
    """None is the stand-in's ordinary reply."""
    chance = random.Random(seed)
    return [chance.choice(MODEL_FAULTS) if chance.random() < 0.1 else None for _ in range(calls)]


def kill_each(stack: Stack, seed: int, times: int, within_seconds: float) -> None:
    chance, started = random.Random(seed), time.monotonic()
    plan = sorted((chance.uniform(3, within_seconds), name) for name in VICTIMS * times)
    for moment, name in plan:
        time.sleep(max(0, started + moment - time.monotonic()))
        kill(stack, name, with_children=chance.random() < 0.5)


@contextlib.contextmanager
def held_down(stack: Stack, name: str) -> Iterator[None]:
    """Neither server can start again while its socket's folder is away."""
    folder = stack.sockets / name
    aside = folder.rename(folder.with_suffix(".away"))
    kill(stack, name, with_children=True)
    try:
        yield
    finally:
        aside.rename(folder)


def kill(stack: Stack, name: str, *, with_children: bool) -> None:
    service = eventually(lambda: stack.child(name))  # its last death may be recent
    for process in [service, *(service.children(recursive=True) if with_children else [])]:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
