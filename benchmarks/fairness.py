"""How long one organization's reply takes beside a busy neighbour, against its time alone."""

import argparse
import itertools
import os
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial

from benchmarks import report
from benchmarks.shop import ARTICLES, QUESTIONS, stocked_shop
from tests.api import eventually
from tests.stack import LiveTenant, Stack
from tests.standins.gemini import GeminiStandIn
from tests.standins.openai import OpenAIStandIn
from tests.standins.script import HANG

MODEL_SECONDS = 2
REPLIES = 5
SLOWEST_RATIO = 2
THEIRS = "organization_id = (SELECT id FROM tenants_organization WHERE slug = %s)"

# Makes the neighbour busy, and returns a check that it still is.
Trouble = Callable[[Stack, LiveTenant], Callable[[], bool]]

_customers = itertools.count()


def main() -> None:
    model, theirs = GeminiStandIn(MODEL_SECONDS), OpenAIStandIn(MODEL_SECONDS)
    troubles: dict[str, Trouble] = {
        "backlog, local model": partial(backlog, model="local", count=200),
        "backlog, 2 s model": partial(backlog, model=theirs.model, count=200),
        "hanging model": partial(hanging, stand_in=theirs),
        "import": importing,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=troubles)
    chosen = parser.parse_args().only or troubles
    unlimited = {"BALCAO_API_RATE": "10000000/min"}
    with model, theirs, Stack(**unlimited, **model.environment, **theirs.environment) as stack:
        stack.start()
        shops = [stocked_shop(stack), stocked_shop(stack)]
        for shop, name in zip(shops, [model.model, "local"], strict=True):
            shop.configure(inbox_debounce_ms=0, agent_model=name)
        alone = [statistics.median(each) for each in reply_times(shops, lambda: True)]
        rows, ratios = [["nothing", REPLIES, *(f"{each:.2f} s" for each in alone)]], []
        for name in chosen:
            is_busy = troubles[name](stack, stocked_shop(stack))
            times = reply_times(shops, is_busy)
            slowest = [max(each) / usual for each, usual in zip(times, alone, strict=True)]
            rows.append([name, len(times[0]), *(f"{ratio:.2f}×" for ratio in slowest)])
            ratios.append(slowest[0])
            print(*rows[-1], sep=" | ", file=sys.stderr, flush=True)
            eventually(lambda is_busy=is_busy: not is_busy(), 900)
    header = ["the neighbour has", "replies of each", "a 2 s model", "the local model"]
    report.table("The slowest reply, against the median alone", header, rows)
    print(f"\nLoad average {os.getloadavg()[1]:.1f}")
    sys.exit(max(ratios) > SLOWEST_RATIO)


def reply_times(shops: list[LiveTenant], is_busy: Callable[[], bool]) -> list[list[float]]:
    """For each shop, of customers who write a second apart while the neighbour is busy."""
    asked: dict[LiveTenant, list[int]] = {shop: [] for shop in shops}
    while len(asked[shops[0]]) < REPLIES and is_busy():
        for shop, conversations in asked.items():
            conversations.append(_ask(shop))
            time.sleep(1 / len(shops))
    return [[_seconds_to_reply(shop, id) for id in ids] for shop, ids in asked.items()]


def backlog(stack: Stack, shop: LiveTenant, model: str, count: int) -> Callable[[], bool]:
    shop.configure(inbox_debounce_ms=600_000, inbox_debounce_max_ms=600_000, agent_model=model)
    with ThreadPoolExecutor(8) as customers:
        list(customers.map(_ask, [shop] * count))
    stack.sql(f"UPDATE inbox_conversation SET reply_due_at = now() WHERE {THEIRS}", [shop.slug])
    eventually(lambda: stack.sql(f"SELECT FROM agents_run WHERE {THEIRS}", [shop.slug]))
    waiting = f"SELECT FROM inbox_conversation WHERE reply_due_at IS NOT NULL AND {THEIRS}"
    return lambda: bool(stack.sql(waiting, [shop.slug]))


def hanging(stack: Stack, shop: LiveTenant, stand_in: OpenAIStandIn) -> Callable[[], bool]:
    stand_in.script += [HANG] * 128
    return backlog(stack, shop, stand_in.model, 64)


def importing(stack: Stack, shop: LiveTenant) -> Callable[[], bool]:
    def add(number: int, text: str) -> None:
        shop.post("documents", title=f"Article {number}", text=f"{text}\n\nNumber {number}.")

    texts = itertools.cycle(article.read_text() for article in sorted(ARTICLES.glob("*.md")))
    with ThreadPoolExecutor(4) as admins:
        list(admins.map(add, range(500), texts))
    waiting = f"SELECT FROM retrieval_revision WHERE work_due_at IS NOT NULL AND {THEIRS}"
    return lambda: bool(stack.sql(waiting, [shop.slug]))


def _ask(shop: LiveTenant) -> int:
    number = next(_customers)
    return shop.say(QUESTIONS[number % len(QUESTIONS)], f"customer-{number}")


def _seconds_to_reply(shop: LiveTenant, id: int) -> float:
    question, reply, *_ = eventually(lambda: (both := shop.messages(id))[1:] and both, 300)
    handoff = shop.conversation(id)["handoff"]  # the local model may have no answer
    assert not handoff or handoff["reason"] != "AI_ERROR", handoff
    asked, answered = (datetime.fromisoformat(m["created_at"]) for m in (question, reply))
    return (answered - asked).total_seconds()


if __name__ == "__main__":
    main()
