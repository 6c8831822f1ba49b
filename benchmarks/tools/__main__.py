"""Measures how `local` tells look-ups from look-alikes, and kills workers around approvals."""

import argparse
import json
import random
import sys
import time
from collections import Counter
from pathlib import Path

from benchmarks.chaos.faults import kill
from benchmarks.report import table
from tests.api import eventually
from tests.stack import LiveTenant, Stack
from tests.standins.store import Store

MESSAGES = Path(__file__).with_name("messages.jsonl")
APPROVALS = 50
KILLS = 5
SHOP_SECONDS = 0.5
ENDED = {"done", "unknown"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["look-ups", "approvals"])
    parser.add_argument("--messages", type=Path, default=MESSAGES, help="another set to try")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with Stack(BALCAO_ALLOW_PRIVATE_URLS="true") as stack, Store() as store:
        stack.start()
        shop = stack.tenant()
        shop.configure(inbox_debounce_ms=500)
        if options.part == "look-ups":
            is_met = look_ups(shop, store, options.messages)
        else:
            is_met = approvals(stack, shop, store, options.seed)
    sys.exit(not is_met)


def look_ups(shop: LiveTenant, store: Store, messages: Path) -> bool:
    """A customer who is asked for the number gives it. `order` is null for a look-alike."""
    store.add_look_up(shop)
    counts: Counter[tuple[bool, bool]] = Counter()
    for number, line in enumerate(messages.read_text().splitlines()):
        case, contact = json.loads(line), f"customer-{number}"
        store.orders[contact, case["order"]] = {"status": "LOOKED-UP"}
        reply = _reply_to(shop, contact, case["says"])
        was_asked = "order number" in reply
        if was_asked and case["order"] and case["order"] not in " ".join(case["says"]):
            reply = _reply_to(shop, contact, [case["order"]])
        was_called = any(f"/{contact}/" in path for path in store.paths)
        is_taken = "LOOKED-UP" in reply if case["order"] else was_asked or was_called
        counts[bool(case["order"]), is_taken] += 1
        if is_taken != bool(case["order"]):
            print("taken" if is_taken else "missed", case["says"])
    rows = [
        (name, counts[kind, True], total, counts[kind, True] / total)
        for name, kind in [("look-ups done", True), ("look-alikes taken for one", False)]
        for total in [counts[kind, True] + counts[kind, False]]
    ]
    table("Through `local`", ["", "count", "of", "share"], rows)
    return rows[0][3] >= 0.9 and rows[1][3] <= 0.02


def _reply_to(shop: LiveTenant, contact: str, texts: list[str]) -> str:
    (id,) = {shop.say(text, contact) for text in texts}

    def last_words() -> str:
        last = [each for each in shop.messages(id) if not each["private"]][-1]
        return "" if last["author"] == "customer" else last["text"]

    return eventually(last_words, 120)


def approvals(stack: Stack, shop: LiveTenant, store: Store, seed: int) -> bool:
    chance = random.Random(seed)
    store.add_cancel(shop, approval=True)
    store.delay = SHOP_SECONDS
    store.orders = {(f"customer-{number}", "48213"): {} for number in range(APPROVALS)}
    ids = {order: shop.say("quero cancelar o pedido 48213", order[0]) for order in store.orders}
    deaths = set(chance.sample(range(APPROVALS), KILLS))
    for number, id in enumerate(ids.values()):
        action = eventually(lambda id=id: shop.conversation(id)["pending_action"], 120)
        for _click in range(2):
            shop.post(f"conversations/{id}/approve-action", action_id=action["id"])
        if number in deaths:
            # Around this one's request: while the shop has it, or just after its answer.
            eventually(lambda n=number: (f"customer-{n}", "48213") in store.cancelled, 120)
            time.sleep(chance.uniform(0, 1.3 * SHOP_SECONDS))
            kill(stack, "worker", with_children=True)

    def status_of(id: int) -> str:
        return shop.get(f"conversations/{id}/tool-calls")["results"][0]["status"]

    def times_told(id: int) -> int:
        public = [each for each in shop.messages(id) if not each["private"]]
        return len(public) - 2  # less the request, and the handoff's notice

    for id in ids.values():
        eventually(lambda id=id: status_of(id) in ENDED and times_told(id), 180)
    made, statuses = Counter(store.cancelled), {order: status_of(id) for order, id in ids.items()}
    faults = {
        "made twice": sum(count > 1 for count in made.values()),
        "called done, and not made": sum(
            status == "done" and not made[order] for order, status in statuses.items()
        ),
        "customer told twice": sum(times_told(id) > 1 for id in ids.values()),
    }
    figures = [*Counter(statuses.values()).items(), *faults.items()]
    table(f"{APPROVALS} approvals, {KILLS} kills, seed {seed}", ["", "count"], figures)
    return not any(faults.values())


if __name__ == "__main__":
    main()
