"""What a reply costs, and the stack's memory once every model has been used."""

import itertools

from benchmarks import report
from benchmarks.production import usage
from benchmarks.shop import QUESTIONS, stocked_shop
from tests.api import eventually
from tests.stack import LiveTenant, Stack

CUSTOMERS = 40
MOST_MEGABYTES = 2000
STILL_DUE = """
    SELECT FROM inbox_conversation c JOIN tenants_organization o ON o.id = c.organization_id
    WHERE o.slug = %s AND c.reply_due_at IS NOT NULL
"""


def measure(stack: Stack, generative_model: str) -> bool:
    shop = stocked_shop(stack)
    cases = {
        "local": {"agent_model": "local"},
        "generative, reranked": {"agent_model": generative_model},
        "generative, not reranked": {"rag_rerank": False},
    }
    report.table(
        f"CPU per reply, over {CUSTOMERS} customers who write one at a time",
        ["model", "reply worker (ms)", "PostgreSQL (ms)"],
        [[name, *_cost_of_a_reply(stack, shop, name, change)] for name, change in cases.items()],
    )
    memory = usage.megabytes(stack)
    report.table(
        "Memory after answering (PSS, MB)",
        [*memory, "all"],
        [[round(megabytes) for megabytes in [*memory.values(), memory.total()]]],
    )
    return memory.total() < MOST_MEGABYTES


def _cost_of_a_reply(stack: Stack, shop: LiveTenant, name: str, change: dict) -> list[int]:
    shop.configure(inbox_debounce_ms=0, **change)
    before = usage.processor_seconds(stack)
    for number, question in zip(range(CUSTOMERS), itertools.cycle(QUESTIONS)):
        shop.say(question, f"{name} {number}")
        eventually(lambda: not stack.sql(STILL_DUE, [shop.slug]))
    used = usage.processor_seconds(stack) - before
    return [round(1000 * used[part] / CUSTOMERS) for part in ("replies", "postgres")]
