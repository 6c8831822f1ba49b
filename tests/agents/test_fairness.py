"""The dispatcher, with real attempts: who is answered first, and who is never kept waiting."""

import threading

import pytest

from agents.attachments import queue
from agents.models import Run
from agents.replies.attempt import attempt_reply
from agents.replies.dispatcher import Dispatcher
from inbox.models import Conversation
from tests.agents.attachments.customer import RETURNS_CLIP, send
from tests.api import eventually
from tests.standins.script import reply

pytest_plugins = ["tests.standins.fixtures"]


@pytest.fixture
def dispatch():
    started = []

    def start(threads, attempt=attempt_reply):
        started.append(Dispatcher(attempt, threads))
        started[-1].wake(0)
        return started[-1]

    yield start
    for dispatcher in started:
        dispatcher.stop()
        dispatcher.join()


def order_of_runs(*tenants):
    runs = []
    for tenant in tenants:
        with tenant.scope():
            runs += Run.objects.values_list("id", "conversation_id")
    return [conversation_id for _id, conversation_id in sorted(runs)]


def test_organizations_take_turns_and_the_urgent_go_first(acme, rival, dispatch):
    low = rival.say("oi", "low", priority="low")
    first, second = rival.say("oi", "first"), rival.say("oi", "second")
    urgent = rival.say("oi", "urgent", priority="urgent")
    ours = [acme.say("oi", "ana"), acme.say("oi", "bia")]
    dispatch(threads=1)
    eventually(lambda: rival.messages(low, "ai"))
    order = order_of_runs(acme, rival)
    assert [id for id in order if id not in ours] == [urgent, first, second, low]
    assert ours[0] in order[:2] and ours[1] in order[2:4]


def test_a_hanging_model_leaves_threads_for_the_others(desk, model, rival, dispatch):
    rival.configure(agent_model="local")
    released = threading.Event()
    model.script = [lambda: released.wait() and reply()] * 12
    stalled = [desk.say("How do I return a product?", f"c{number}") for number in range(12)]
    dispatcher = dispatch(threads=10)
    try:
        # More than have turns at the processor, and fewer than there are threads.
        eventually(lambda: len(model.requests) == 8)
        id = rival.say("oi")
        dispatcher.wake(id)
        eventually(lambda: rival.messages(id, "ai"))
        assert len(model.requests) == 8
    finally:
        released.set()
    eventually(lambda: all(desk.messages(id)[1:] for id in stalled))


def test_one_that_cannot_be_claimed_holds_up_nobody_and_is_not_tried_in_a_loop(acme, dispatch):
    stuck, behind, tried = acme.say("oi", "stuck"), acme.say("oi", "behind"), []
    with acme.scope():
        Conversation.objects.filter(id=stuck).update(owner="human")

    def attempt(id, give_up_turn):
        tried.append(id)
        return attempt_reply(id, give_up_turn)

    dispatch(threads=1, attempt=attempt)
    eventually(lambda: acme.messages(behind, "ai"))
    assert tried[:2] == [stuck, behind]


def test_a_voice_note_does_not_wait_for_all_of_a_neighbours(acme, rival):
    for contact in ("ana", "bia", "cris"):
        send(rival, RETURNS_CLIP, contact)
    send(acme, RETURNS_CLIP)
    with rival.scope():
        assert queue.claim(queue.due_attachments(speech=True)[0][1])
    assert queue.due_attachments(speech=True)[0][0] == acme.organization.pk
