"""What a caller of `POST /messages` gets while one of the servers stays down."""

import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks import report
from benchmarks.chaos.faults import held_down
from tests.stack import LiveTenant, Stack

EXPECTED = {"nothing": 201, "valkey": 201, "postgres": 503}
REQUESTS, CONNECTIONS = 100, 8
QUICK_SECONDS = 1


def measure(stack: Stack, shop: LiveTenant) -> bool:
    def post(number: int) -> tuple[int, float]:
        started = time.perf_counter()
        body = {"contact": {"external_id": f"outage-{number}"}, "text": "oi"}
        return shop.request("POST", "messages", body).status_code, time.perf_counter() - started

    def crowd() -> list[tuple[int, float]]:
        with ThreadPoolExecutor(CONNECTIONS) as threads:
            return list(threads.map(post, range(REQUESTS)))

    shop.configure(inbox_debounce_ms=10_000)  # near enough for each message to need the broker
    answers = {"nothing": crowd()}
    for server in ("valkey", "postgres"):
        with held_down(stack, server):
            answers[server] = crowd()
        stack.wait_until_healthy()
    rows = [
        [down, sorted({status for status, _ in got}), round(1000 * max(took for _, took in got))]
        for down, got in answers.items()
    ]
    title = f"{REQUESTS} messages from {CONNECTIONS} connections"
    report.table(title, ["down", "statuses", "slowest (ms)"], rows)
    return all(
        statuses == [EXPECTED[down]] and slowest < 1000 * QUICK_SECONDS
        for down, statuses, slowest in rows
    )
