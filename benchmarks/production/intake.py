"""Each way in for a message beside a bare view, in alternating rounds on one database."""

import itertools
import os
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from benchmarks import report
from benchmarks.production import load, usage, ways_in
from config.home import APP_ROLE
from tests.api import eventually
from tests.stack import Stack, free_port, is_listening
from tests.standins.whatsapp import WhatsAppStandIn

LEAST_SHARE = 0.15  # of the baseline, for text by the API and by the chat
ROUNDS, SECONDS = 5, 4
NOT_YET_DUE = {"inbox_debounce_ms": 600_000, "inbox_debounce_max_ms": 600_000}
BASELINE = "bare view, one INSERT"
COSTS = ["Python CPU (ms)", "PostgreSQL CPU (ms)", "stored (kB)"]
COLUMNS = ["", "a second", "of the baseline", "p95 (ms)", *COSTS]


def measure(stack: Stack, meta: WhatsAppStandIn) -> bool:
    shop = stack.tenant()
    shop.configure(**NOT_YET_DUE)
    texts = {
        "API, returning customers": ways_in.by_api(shop),
        "API, a new customer each time": ways_in.by_api(shop, returning=False),
        "Chat": ways_in.by_chat(shop),
    }
    cases = {
        BASELINE: ways_in.by_api(shop),
        **texts,
        "API, with a 20 kB file": ways_in.by_api_with_a_file(shop),
        "WhatsApp, until stored": ways_in.by_whatsapp(shop, meta),
    }
    rates, durations, used = defaultdict(list), defaultdict(list), defaultdict(Counter)
    stored = defaultdict(float)
    with _bare_view(stack) as bare_port:

        def post(name: str) -> list[float]:
            took = load.post_for(
                SECONDS, bare_port if name == BASELINE else stack.port, cases[name]
            )
            eventually(lambda: not stack.sql("SELECT FROM inbox_arrival LIMIT 1"), 300)
            return took

        for name in cases:
            post(name)  # warms up
        for _round, name in itertools.product(range(ROUNDS), cases):
            stored[name] -= usage.stored_kilobytes(stack)
            before, started = usage.processor_seconds(stack), time.perf_counter()
            took = post(name)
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
            "" if name == BASELINE else f"{each['web'] + each['worker']:.2f}",
            f"{each['postgres']:.2f}",
            f"{stored[name] / len(durations[name]):.1f}",
        ]

    report.table(
        f"Intake from {load.CONNECTIONS} connections: medians of {ROUNDS} rounds of {SECONDS} s",
        COLUMNS,
        map(row, cases),
    )
    return min(shares[name] for name in texts) >= LEAST_SHARE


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
