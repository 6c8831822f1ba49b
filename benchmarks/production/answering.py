"""What a reply costs."""

import itertools

from benchmarks import report
from benchmarks.production import usage
from benchmarks.shop import QUESTIONS, stocked_shop
from tests.api import eventually
from tests.stack import LiveTenant, Stack

CUSTOMERS = 40


def measure(stack: Stack, generative_model: str) -> bool:
    shop = stocked_shop(stack)
    cases = {
        "local": {"agent_model": "local"},
        "generative, reranked": {"agent_model": generative_model},
        "generative, not reranked": {"rag_rerank": False},
    }
    report.table(
        f"The cost of a reply, over {CUSTOMERS} customers who write one at a time",
        ["model", "worker CPU (ms)", "PostgreSQL CPU (ms)", "stored (kB)"],
        [[name, *_cost_of_a_reply(stack, shop, name, change)] for name, change in cases.items()],
    )
    return True


def _cost_of_a_reply(stack: Stack, shop: LiveTenant, name: str, change: dict) -> list[int]:
    shop.configure(inbox_debounce_ms=0, **change)
    before, stored = usage.processor_seconds(stack), usage.stored_kilobytes(stack)
    for number, question in zip(range(CUSTOMERS), itertools.cycle(QUESTIONS)):
        _await_outcome(shop, shop.say(question, f"{name} {number}"))
    used = usage.processor_seconds(stack) - before
    totals = [
        1000 * used["worker"],
        1000 * used["postgres"],
        usage.stored_kilobytes(stack) - stored,
    ]
    return [round(total / CUSTOMERS) for total in totals]


def _await_outcome(shop: LiveTenant, id: int) -> None:
    eventually(lambda: shop.messages(id, "ai") or shop.conversation(id)["owner"] != "ai")
