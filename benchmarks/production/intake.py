"""`POST /messages` beside a bare view, in alternating rounds on one database."""

import itertools
import os
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from benchmarks import report
from benchmarks.production import load, usage
from config.home import APP_ROLE
from tests.api import eventually
from tests.stack import Stack, free_port, is_listening

TARGET = 0.4
ROUNDS, SECONDS = 5, 4
RETURNING_CUSTOMERS = 200
NOT_YET_DUE = {"inbox_debounce_ms": 600_000, "inbox_debounce_max_ms": 600_000}
BASELINE = "bare view, one INSERT"
COSTS = ["web CPU (ms)", "PostgreSQL CPU (ms)", "stored (kB)"]
COLUMNS = ["", "a second", "of the baseline", "p95 (ms)", *COSTS]
TEXT = "Olá, comprei uma cafeteira na semana passada e ela ainda não chegou. Pedido %d."


def measure(stack: Stack) -> bool:
    shop = stack.tenant()
    shop.configure(**NOT_YET_DUE)
    serial = itertools.count()

    def messages(customer_of: Callable[[int], str]) -> Iterator[dict]:
        for n in serial:
            contact = {"external_id": customer_of(n), "name": "Ana Fictícia"}
            yield {"contact": contact, "text": TEXT % n, "external_id": f"m{n}"}

    rates, durations, used = defaultdict(list), defaultdict(list), defaultdict(Counter)
    stored = defaultdict(float)
    with _bare_view(stack) as bare_port:
        cases = {
            BASELINE: (bare_port, messages(str)),
            "returning customers": (stack.port, messages(lambda n: f"r{n % RETURNING_CUSTOMERS}")),
            "a new customer each time": (stack.port, messages(lambda n: f"n{n}")),
        }
        for port, bodies in cases.values():
            load.post_for(SECONDS, port, shop.key, bodies)  # warms up
        for _round, (name, (port, bodies)) in itertools.product(range(ROUNDS), cases.items()):
            stored[name] -= usage.stored_kilobytes(stack)
            before, started = usage.processor_seconds(stack), time.perf_counter()
            took = load.post_for(SECONDS, port, shop.key, bodies)
            rates[name].append(len(took) / (time.perf_counter() - started))
            durations[name] += took
            used[name] += usage.processor_seconds(stack) - before
            stored[name] += usage.stored_kilobytes(stack)
    shop.configure(agent_mode="off")  # or these customers would fall due in a later measurement

    shares = {
        name: statistics.median(np.divide(rates[name], rates[BASELINE]).tolist()) for name in cases
    }

    def row(name: str) -> list[object]:
        each = {part: 1000 * used[name][part] / len(durations[name]) for part in usage.SERVICES}
        return [
            name,
            round(statistics.median(rates[name])),
            f"{shares[name]:.0%}",
            round(np.percentile(durations[name], 95) * 1000),
            "" if name == BASELINE else f"{each['web']:.2f}",
            f"{each['postgres']:.2f}",
            f"{stored[name] / len(durations[name]):.1f}",
        ]

    report.table(
        f"Intake from {load.CONNECTIONS} connections: medians of {ROUNDS} rounds of {SECONDS} s",
        COLUMNS,
        map(row, cases),
    )
    return min(shares.values()) >= TARGET


@contextmanager
def _bare_view(stack: Stack) -> Iterator[int]:
    stack.sql("CREATE TABLE bare (id bigserial PRIMARY KEY, text text)")
    stack.sql(f"GRANT ALL ON bare, bare_id_seq TO {APP_ROLE}")
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "benchmarks.production.bare:application"]
    options = ["--port", str(port), "--lifespan", "off", "--log-level", "warning"]
    environment = {**os.environ, "BARE_DATABASE_URL": stack.database_url(APP_ROLE)}
    with subprocess.Popen([*command, *options], env=environment) as server:
        try:
            eventually(lambda: is_listening(port))
            yield port
        finally:
            server.terminate()
