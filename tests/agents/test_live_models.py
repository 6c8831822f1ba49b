"""A real reply worker, with a model that is slow or never answers."""

import threading
import time

import pytest

from tests.api import RETURNS, eventually
from tests.stack import Stack
from tests.standins.gemini import GeminiStandIn
from tests.standins.script import HANG

pytestmark = pytest.mark.launcher

THREADS = 3


@pytest.fixture(scope="module")
def running():
    with (
        GeminiStandIn() as model,
        Stack(BALCAO_REPLY_THREADS=str(THREADS), **model.environment) as stack,
    ):
        stack.start()
        shop = stack.tenant()
        shop.learn(*RETURNS)
        shop.configure(inbox_debounce_ms=0, agent_timeout_ms=8000)
        yield model, stack, shop


def test_model_calls_are_capped_and_everyone_is_answered(running):
    model, _stack, shop = running
    in_flight, seen = set(), []

    def think():
        in_flight.add(threading.get_ident())
        time.sleep(1)
        seen.append(len(in_flight))
        in_flight.discard(threading.get_ident())

    model.script += [think] * 8
    ids = [shop.say("quero trocar um produto", f"crowd-{n}") for n in range(8)]
    eventually(lambda: all(shop.messages(id, "ai") for id in ids))
    assert len(seen) == 8 and 1 < max(seen) <= THREADS


def test_a_worker_killed_mid_run_still_gives_exactly_one_answer(running):
    model, stack, shop = running

    def kill_the_worker():
        stack.child("worker replies").kill()
        return HANG

    model.script.append(kill_the_worker)
    id = shop.say("quero trocar um produto", "killed")
    eventually(lambda: shop.messages(id, "ai"), 60)
    assert not model.script
    assert [message["author"] for message in shop.messages(id)] == ["customer", "ai"]
