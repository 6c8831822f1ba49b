"""The stack's memory, once both of its processes have searched and asked a model."""

import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks import report
from benchmarks.production import usage
from benchmarks.shop import QUESTIONS, stocked_shop
from tests.api import eventually
from tests.stack import LiveTenant, Stack

MOST_MEGABYTES = 1024
PAGES = ["/inbox/", "/admin/", "/admin/retrieval/document/", "/admin/agents/run/", "/api/schema/"]
CUSTOMERS = 100
QUIET_SECONDS = 30


def measure(stack: Stack, generative_model: str) -> bool:
    for model in ("local", generative_model):
        _work(stack, stocked_shop(stack), model)
    at_once = usage.megabytes(stack)
    time.sleep(QUIET_SECONDS)
    later = usage.megabytes(stack)
    report.table(
        "Memory (PSS, MB)",
        ["", *later, "all"],
        [
            [when, *map(round, [*used.values(), used.total()])]
            for when, used in [("at once", at_once), (f"{QUIET_SECONDS} s later", later)]
        ],
    )
    return max(at_once.total(), later.total()) < MOST_MEGABYTES


def _work(stack: Stack, shop: LiveTenant, model: str) -> None:
    """A rush of customers, and then what has the web process search and ask a model too."""
    shop.configure(inbox_debounce_ms=0, agent_model=model)

    def ask(number: int) -> int:
        return shop.say(QUESTIONS[number % len(QUESTIONS)], f"customer-{number}")

    with ThreadPoolExecutor(16) as customers:
        conversations = list(customers.map(ask, range(CUSTOMERS)))
    for id in conversations:
        eventually(lambda id=id: shop.messages(id)[1:], 120)
    cookie = {"Cookie": stack.log_in(shop)}
    for id, question in zip(conversations, QUESTIONS, strict=False):
        shop.query(question)
        shop.post(f"conversations/{id}/take-over")
        shop.say(question, shop.conversation(id)["contact"]["external_id"])
        assert shop.request("POST", f"conversations/{id}/suggest", {}).status_code in (200, 409)
        stack.http.get(f"/inbox/{id}/", headers=cookie).raise_for_status()
    for page in PAGES:
        stack.http.get(page, headers=cookie).raise_for_status()
