import argparse
import logging
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta

from benchmarks import chaos, report
from benchmarks.chaos import effects, faults, outages, verdict
from benchmarks.chaos.effects import IN_DOUBT, MISROUTED, MISSENT, MISWRITTEN
from benchmarks.chaos.model import ObligingModel
from benchmarks.chaos.people import CROWD, MESSAGES_EACH
from benchmarks.chaos.shops import Shop, open_shop
from benchmarks.chaos.verdict import FIRST_ANSWERED, LOST, MISANSWERED, OVER_A_PERSON
from tests.stack import Stack

MODEL_SECONDS = 0.7
KILLING_SECONDS = 70
SETTLING_SECONDS = 180
# Handing everyone off would keep the promises too.
LEAST_FIRST_ANSWERED = 0.7
MUST_BE_ZERO = [LOST, MISANSWERED, OVER_A_PERSON, MISSENT, MISWRITTEN, MISROUTED]
MUST_HAPPEN = ["mails", "gateway sends", "writes", "assigned"]
COLUMNS = ["acknowledged", "bursts", FIRST_ANSWERED, *MUST_HAPPEN, IN_DOUBT, *MUST_BE_ZERO]


def main() -> None:
    parser = argparse.ArgumentParser(description=chaos.__doc__)
    parser.add_argument("seeds", type=int, nargs="*", metavar="SEED", help="three random ones")
    parser.add_argument("--kills", type=int, default=1, help="rounds of them (%(default)s)")
    options = parser.parse_args()
    logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd warns at each login
    seeds = options.seeds or random.sample(range(100_000), 3)
    results, model = {}, ObligingModel(MODEL_SECONDS)
    models = [model.model, model.model, "local"]
    with model, Stack(BALCAO_ALLOW_PRIVATE_URLS="true", **model.environment) as stack:
        stack.start()
        for seed in seeds:
            model.script = faults.model_script(seed, len(models) * len(CROWD) * MESSAGES_EACH * 2)
            with ExitStack() as services:
                shops = [services.enter_context(open_shop(stack, each)) for each in models]
                results[seed] = counts = storm(stack, shops, seed, options.kills)
            print(f"Seed {seed}: {dict(counts)}", flush=True)
        rows = [[name, *(counts[name] for counts in results.values())] for name in COLUMNS]
        report.table(f"{len(models)} organizations", ["seed", *map(str, seeds)], rows)
        outages_are_quick = outages.measure(stack, stack.tenant())
    sys.exit(not (outages_are_quick and all(map(keeps_the_promises, results.values()))))


def storm(stack: Stack, shops: list[Shop], seed: int, kills: int) -> Counter[str]:
    settings = shops[0].api.get("settings")
    debounce = timedelta(milliseconds=settings["inbox_debounce_ms"])
    longest_wait = timedelta(milliseconds=settings["inbox_debounce_max_ms"])
    visits = [(kind, shop) for shop in shops for kind in CROWD]
    customers = [kind(number, seed, shop) for number, (kind, shop) in enumerate(visits)]
    with ThreadPoolExecutor(len(customers) + 1) as threads:
        killer = threads.submit(faults.kill_each, stack, seed, kills, KILLING_SECONDS)
        list(threads.map(lambda customer: customer.visit(debounce.total_seconds()), customers))
        killer.result()
    stack.wait_until_healthy()

    def judge() -> Counter[str]:
        counts = Counter(customers=len(customers))
        for shop in shops:
            lines = [verdict.Line(*row) for row in stack.sql(verdict.MESSAGES, [shop.api.slug])]
            counts.update(verdict.judge(lines, shop.receipts, debounce, longest_wait))
            counts.update(effects.judge(shop))
            counts.update(acknowledged=len(shop.receipts.messages))
            counts.update(f"retries after {cause}" for cause in shop.receipts.retries)
        return counts

    def is_settled() -> bool:
        counts = judge()
        return not (counts[LOST] or counts[verdict.UNANSWERED] or counts[effects.UNSETTLED])

    deadline = time.monotonic() + SETTLING_SECONDS
    while not is_settled() and time.monotonic() < deadline:
        time.sleep(2)
    time.sleep(2 * debounce.total_seconds())  # for a second answer, if one is coming
    return judge()


def keeps_the_promises(counts: Counter[str]) -> bool:
    did_its_work = counts[FIRST_ANSWERED] >= LEAST_FIRST_ANSWERED * counts["customers"]
    did_its_work &= all(counts[name] for name in MUST_HAPPEN)
    return did_its_work and not any(counts[name] for name in MUST_BE_ZERO)


if __name__ == "__main__":
    main()
