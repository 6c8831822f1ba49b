"""How long the running stack takes to answer, beside the debounce and the model's own time."""

import argparse
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import numpy as np

from benchmarks.shop import QUESTIONS, stocked_shop
from tests.api import eventually
from tests.stack import LiveTenant, Stack
from tests.standins.gemini import GeminiStandIn

DEBOUNCE_SECONDS = 5
MODEL_SECONDS = 2
SLOWEST_RATIO = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alone", type=int, default=40, help="customers who write one by one")
    parser.add_argument("--crowd", type=int, default=100, help="customers who write at once")
    options = parser.parse_args()
    with GeminiStandIn() as model, Stack(**model.environment) as stack:
        stack.start()
        shop = stocked_shop(stack)

        alone = one_by_one(shop, options.alone)
        late = [answered - due for due, answered in (times_of(shop, id) for id in alone)]
        p50, p95 = np.percentile(late, [50, 95])
        print(
            f"After the silence, with an instant model: p50 {p50 * 1000:.0f} ms, "
            f"p95 {p95 * 1000:.0f} ms, or {p95 / DEBOUNCE_SECONDS:.1%} of the debounce"
        )
        model.delay = MODEL_SECONDS
        slowest, connections, crowd = all_at_once(stack, shop, options.crowd)
        print(
            f"{options.crowd} due at once: all answered {slowest:.1f} s after the first fell due, "
            f"{slowest / MODEL_SECONDS:.1f} times the model's {MODEL_SECONDS} s, "
            f"on at most {connections} database connections"
        )
        usual = [first_passage(shop, id) for id in alone[: len(QUESTIONS)]]
        same = sum(first_passage(shop, id) == usual[n % len(usual)] for n, id in enumerate(crowd))
        print(f"With the first passage that the same question gets alone: {same} of {len(crowd)}")
        print(f"Model requests: {len(model.requests)}; load average {os.getloadavg()[0]:.1f}")
    sys.exit(slowest > SLOWEST_RATIO * MODEL_SECONDS or same < len(crowd))


def one_by_one(shop: LiveTenant, count: int) -> list[int]:
    conversations = []
    for number in range(count):
        conversations.append(shop.say(QUESTIONS[number % len(QUESTIONS)], f"alone-{number}"))
        time.sleep(1.3)
    time.sleep(DEBOUNCE_SECONDS)
    return conversations


def all_at_once(stack: Stack, shop: LiveTenant, count: int) -> tuple[float, int, list[int]]:
    def write(number: int) -> int:
        return shop.say(QUESTIONS[number % len(QUESTIONS)], f"crowd-{number}")

    expected = stack.log.count("attempt_ended") + count
    with ThreadPoolExecutor(16) as customers:
        conversations = list(customers.map(write, range(count)))
    postgres, connections = stack.child("postgres"), 0
    for _second in range(120):
        if stack.log.count("attempt_ended") >= expected:
            break
        titles = [" ".join(backend.cmdline()) for backend in postgres.children()]
        connections = max(connections, sum("balcao_app" in title for title in titles))
        time.sleep(1)
    due, answered = zip(*(times_of(shop, id) for id in conversations), strict=True)
    return max(answered) - min(due), connections, conversations


def first_passage(shop: LiveTenant, conversation_id: int) -> list[dict]:
    """The stand-in cites the first one that it is given."""
    return shop.messages(conversation_id, "ai")[0]["citations"]


def times_of(shop: LiveTenant, conversation_id: int) -> tuple[float, float]:
    """When the reply fell due, and when it was stored."""
    question, reply = eventually(lambda: (both := shop.messages(conversation_id))[1:] and both)
    assert reply["author"] == "ai", reply
    asked, answered = (
        datetime.fromisoformat(m["created_at"]).timestamp() for m in (question, reply)
    )
    return asked + DEBOUNCE_SECONDS, answered


if __name__ == "__main__":
    main()
