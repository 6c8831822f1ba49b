import argparse
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from benchmarks import chaos, report
from benchmarks.chaos import faults, outages, verdict
from benchmarks.chaos.people import MESSAGES_EACH, Customer, Receipts
from benchmarks.chaos.verdict import FIRST_ANSWERED, LOST, MISANSWERED, OVER_A_PERSON
from benchmarks.shop import stocked_shop
from tests.stack import LiveTenant, Stack
from tests.standins.gemini import GeminiStandIn

CUSTOMERS = 100
MODEL_SECONDS = 0.7
KILLING_SECONDS = 70
SETTLING_SECONDS = 180
LEAST_FIRST_ANSWERED = 0.8
COLUMNS = ["acknowledged", "retries", "bursts", LOST, MISANSWERED, OVER_A_PERSON, FIRST_ANSWERED]


def main() -> None:
    parser = argparse.ArgumentParser(description=chaos.__doc__)
    parser.add_argument("seeds", type=int, nargs="*", metavar="SEED", help="five random ones")
    parser.add_argument("--kills", type=int, default=1, help="of each process (%(default)s)")
    options = parser.parse_args()
    seeds = options.seeds or random.sample(range(100_000), 5)
    results = {}
    with GeminiStandIn(MODEL_SECONDS) as model, Stack(**model.environment) as stack:
        stack.start()
        for seed in seeds:
            model.script = faults.model_script(seed, CUSTOMERS * MESSAGES_EACH * 2)
            results[seed] = counts = storm(stack, stocked_shop(stack), seed, options.kills)
            print(f"Seed {seed}: {dict(counts)}", flush=True)
        rows = [[seed, *(counts[name] for name in COLUMNS)] for seed, counts in results.items()]
        report.table(f"{CUSTOMERS} customers", ["seed", *COLUMNS], rows)
        outages_are_quick = outages.measure(stack, stack.tenant())
    sys.exit(not (outages_are_quick and all(map(keeps_the_promises, results.values()))))


def storm(stack: Stack, shop: LiveTenant, seed: int, kills: int) -> Counter[str]:
    settings = shop.get("settings")
    debounce = timedelta(milliseconds=settings["inbox_debounce_ms"])
    longest_wait = timedelta(milliseconds=settings["inbox_debounce_max_ms"])
    receipts = Receipts()
    customers = [Customer(f"c{number}", seed, shop, receipts) for number in range(CUSTOMERS)]
    with ThreadPoolExecutor(CUSTOMERS + 1) as threads:
        killer = threads.submit(faults.kill_each, stack, seed, kills, KILLING_SECONDS)
        list(threads.map(lambda customer: customer.visit(debounce.total_seconds()), customers))
        killer.result()
    stack.wait_until_healthy()

    def judge() -> Counter[str]:
        lines = [verdict.Line(*row) for row in stack.sql(verdict.MESSAGES, [shop.slug])]
        return verdict.judge(lines, receipts, debounce, longest_wait)

    deadline = time.monotonic() + SETTLING_SECONDS
    while judge()[verdict.UNANSWERED] and time.monotonic() < deadline:
        time.sleep(2)
    time.sleep(2 * debounce.total_seconds())  # for a second answer, if one is coming
    counts = judge()
    counts.update(acknowledged=len(receipts.messages), retries=len(receipts.retries))
    counts.update(f"retries after {cause}" for cause in receipts.retries)
    return counts


def keeps_the_promises(counts: Counter[str]) -> bool:
    broken = counts[LOST] + counts[MISANSWERED] + counts[OVER_A_PERSON]
    return not broken and counts[FIRST_ANSWERED] >= LEAST_FIRST_ANSWERED * CUSTOMERS


if __name__ == "__main__":
    main()
