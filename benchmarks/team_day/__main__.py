import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

from benchmarks import report, team_day
from benchmarks.chaos import faults
from benchmarks.team_day import people, reports, verdict
from benchmarks.team_day.plan import visits_of
from tests.api import eventually
from tests.stack import Stack
from tests.standins.receiver import Receiver

SETTLING_SECONDS = 600
# Longer than a killed process takes to come back and sweep.
NEGLECT_SECONDS = 30
NEGLECTED = f"waited over {NEGLECT_SECONDS} s with someone free"
MUST_BE_ZERO = [
    "over capacity",
    "outside rights",
    "to someone away",
    NEGLECTED,
    "unanswered",
    "told other than once",
    "report figures that differ",
]
UNSENT = "SELECT FROM inbox_dispatch WHERE status = 'pending'"


def main() -> None:
    parser = argparse.ArgumentParser(description=team_day.__doc__)
    parser.add_argument("seed", type=int, nargs="?", default=1)
    parser.add_argument("--conversations", type=int, default=500)
    parser.add_argument("--seconds", type=int, default=240, help="the day's length (%(default)s)")
    parser.add_argument("--kills", type=int, default=1, help="of each process (%(default)s)")
    options = parser.parse_args()
    with Receiver() as receiver, Stack(BALCAO_ALLOW_PRIVATE_URLS="true") as stack:
        stack.start()
        figures = play(stack, receiver, options)
    report.table(f"Seed {options.seed}", ["figure", "value"], figures.items())
    sys.exit(any(figures[name] for name in MUST_BE_ZERO))


def play(stack: Stack, receiver: Any, options: argparse.Namespace) -> dict[str, Any]:
    desk = people.set_up(stack)
    receiver.subscribe(desk.shop, events=["conversation.sla_breached"])
    visits = visits_of(options.seed, options.conversations, options.seconds)
    customers = desk.shop.with_key("client")
    keys = {id: desk.shop.with_key("operator") for id in desk.members}
    watch, is_over, dawn = verdict.Watch(stack, desk), Event(), time.monotonic()

    def all_are_resolved() -> bool:
        time.sleep(1)
        rows = stack.sql(verdict.CONVERSATIONS, [desk.shop.slug])
        return all(row[3] == "resolved" for row in rows) or any(job.done() for job in jobs)

    with ThreadPoolExecutor(len(keys) + 2) as staff, ThreadPoolExecutor(50) as crowd:
        jobs = [staff.submit(watch.run, is_over)]
        jobs += [
            staff.submit(people.work, desk, keys[id], id, options.seed, is_over) for id in keys
        ]
        try:
            kills = staff.submit(
                faults.kill_each, stack, options.seed, options.kills, options.seconds
            )
            list(crowd.map(lambda each: people.visit(customers, each, dawn), visits))
            kills.result()
            stack.wait_until_healthy()
            eventually(all_are_resolved, SETTLING_SECONDS)
        finally:
            is_over.set()
        for job in jobs:
            job.result()
    eventually(lambda: not stack.sql(UNSENT), SETTLING_SECONDS)

    counts = verdict.replay(stack, desk, visits)
    counts.update(verdict.misses(stack, desk, receiver.events))
    counts.update(reports.compare(stack, desk, visits))
    counts[NEGLECTED] = sum(seconds > NEGLECT_SECONDS for seconds in watch.longest.values())
    return {
        **{
            name: counts[name]
            for name in ["conversations", "assignments", "misses", "report figures", *MUST_BE_ZERO]
        },
        "longest wait with someone free (s)": max(watch.longest.values(), default=0),
        "longest queue": watch.longest_queue,
        "deadlocks in the log": stack.log.count("deadlock detected"),
        # Killing PostgreSQL makes a sweep fail with an OperationalError.
        "sweeps that failed otherwise": sum(
            "routing_sweep_failed" in line and "OperationalError" not in line
            for line in stack.log.splitlines()
        ),
    }


if __name__ == "__main__":
    main()
