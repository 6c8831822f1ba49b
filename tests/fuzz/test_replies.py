"""Customers, workers and operators in any order. FUZZ_EXAMPLES and FUZZ_SEED make a longer run.

What is owed to the customer is worked out from the thread, not from the product's own counters.
"""

import itertools
import os
from datetime import timedelta

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from agents.replies.claims import LONGEST_LEASE
from agents.replies.queue import next_replies
from audit.trail import SYSTEM
from inbox.actions import operators
from inbox.actions.intake import Incoming, Sender, receive_message
from inbox.models import Conversation, Message
from tenants.access import find_key
from tests.fuzz.workers import ENDED, SEARCHING, Worker, take_control

pytestmark = pytest.mark.exhaustive

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 40))
SILENCE, LONGEST_WAIT = timedelta(seconds=5), timedelta(seconds=60)
MOST_WORKERS = 4
# Within the silence, within the head start, past the silence, past a lease, past the longest wait.
PAUSES = st.sampled_from([1, 4.5, 6, 41, 61])
RESULTS = st.sampled_from(["reply", "handoff", "error"])
USUALLY = st.sampled_from([True, True, False])

_customers = itertools.count()


class Desk(RuleBasedStateMachine):
    def __init__(self, tenant, clock):
        super().__init__()
        self.tenant, self.clock, self.key = tenant, clock, find_key(tenant.key)
        self.site, self.customer = self.key.sites().get(), f"customer-{next(_customers)}"
        self.workers, self.written, self.read_through = [], [], 0
        self.owed = {}  # the text of each unanswered message, and when it came
        self.is_with_people = self.is_resolved = False
        self.may_be_told_their_place = False  # once, between a handoff and its first person

    @initialize(gets_to_the_model=USUALLY)
    def first_message(self, gets_to_the_model):
        self.message(then_claims=False)
        self.claim(SILENCE.seconds, gets_to_the_model)

    @rule(then_claims=st.booleans())
    def message(self, then_claims):
        text = f"m{len(self.written)}"
        self.id = self._post(text).conversation_id
        self.written.append(text)
        self.owed[text] = self.clock.now()
        if self.is_resolved:
            self.is_with_people = self.is_resolved = False
        if then_claims:
            self.claim(SILENCE.seconds, gets_to_the_model=True)

    @rule()
    def repeat_message(self):
        self._post(self.written[-1])

    @rule(seconds=PAUSES)
    def tick(self, seconds):
        self.clock.sleep(seconds)

    @rule(after=st.just(0) | PAUSES, gets_to_the_model=USUALLY)
    def claim(self, after, gets_to_the_model):
        """A task may come at any time, and any number of times."""
        self.clock.sleep(after)
        if len(self._running()) == MOST_WORKERS:
            return
        worker = Worker(self.tenant, self.id)
        if worker.stage == SEARCHING:
            self.workers.append(worker)
            if gets_to_the_model:
                worker.go_on()

    @precondition(lambda self: self._running() and not self.is_with_people)
    @rule(late_result=RESULTS | st.none())
    def outlive_the_lease(self, late_result):
        late = len(self._running()) - 1
        self.claim(LONGEST_LEASE.seconds + 1, gets_to_the_model=True)
        if late_result:
            self.promises_hold()
            self.finish(late, late_result)

    @precondition(lambda self: self._running())
    @rule(which=st.integers(0, 3), result=RESULTS)
    def finish(self, which, result):
        worker = self._worker(which)
        before = Conversation.objects.values().get(id=self.id)
        worker.finish(result)
        if worker is not self.workers[-1]:
            after = Conversation.objects.values().get(id=self.id)
            assert after == before, "a worker acted on a conversation that another had claimed"

    @precondition(lambda self: self._running())
    @rule(which=st.integers(0, 3))
    def crash(self, which):
        self._worker(which).finish("crash")

    @precondition(lambda self: not self.is_with_people)
    @rule(how=st.sampled_from(["take over", "reply", "resolve"]))
    def step_in(self, how):
        self._operate(how)

    @precondition(lambda self: self.is_with_people)
    @rule(first=st.sampled_from([None, "take over", "reply", "resolve"]), hands_back=st.booleans())
    def work_on_it(self, first, hands_back):
        if first:
            self._operate(first)
        if hands_back or not first:
            operators.hand_back(self.key, self.id)
            self.is_with_people = False

    @invariant()
    def promises_hold(self):
        thread = list(Message.objects.filter(conversation=self.id, private=False).order_by("id"))
        stored = [message.text for message in thread if message.author == "customer"]
        assert stored == self.written, "a message was lost or doubled"
        for message in thread:
            if message.pk > self.read_through and message.author in ("ai", "system"):
                self._hear_from_the_ai(message)
        self.read_through = thread[-1].pk
        self._check_somebody_is_coming()

    def teardown(self):
        """Whatever happened, the sweep then gets the customer an answer or a person."""
        while self._running():
            self.finish(0, "reply")
            self.promises_hold()
        if not self.written:
            return
        self.clock.sleep((LONGEST_LEASE + LONGEST_WAIT).total_seconds())
        with self.tenant.scope():
            others = Conversation.objects.exclude(id=self.id).values_list("id", flat=True)
            due = next_replies(self.clock.now(), list(others))
        if due == {self.key.organization_id: [self.id]}:
            Worker(self.tenant, self.id).finish("reply")
        self.promises_hold()
        assert self.is_with_people or not self.owed, "the customer was left waiting"

    def _hear_from_the_ai(self, message):
        if self.is_with_people and self.may_be_told_their_place and message.author == "system":
            self.may_be_told_their_place = False
            return
        assert not self.is_with_people, "the AI spoke after a takeover or a handoff"
        assert self.owed, "a burst was answered twice"
        if message.author == "system":
            self.is_with_people = self.may_be_told_their_place = True
            return
        answered, owed = message.text.split(), list(self.owed)
        assert answered and answered == owed[: len(answered)], "a message was skipped or repeated"
        if message.created_at < min(self.owed.values()) + LONGEST_WAIT:
            assert answered == owed, "only part of a burst was answered"
            assert message.created_at >= max(self.owed.values()) + SILENCE, "it did not wait"
        self.owed = {text: self.owed[text] for text in owed[len(answered) :]}

    def _check_somebody_is_coming(self):
        conversation, now = Conversation.objects.get(id=self.id), self.clock.now()
        assert (conversation.owner == "human") == self.is_with_people
        if self.owed and self.is_with_people:
            assert conversation.waits_for_the_team, "it is in nobody's queue"
        elif self.owed:
            assert conversation.reply_due_at, "no reply is due"
            assert conversation.reply_due_at <= now + SILENCE
            assert (conversation.lease_expires_at or now) <= now + LONGEST_LEASE

    def _operate(self, how):
        if how == "resolve":
            operators.resolve(self.key, self.id)
        elif how == "reply":
            operators.post_message(self.key, self.id, "Hello")
        else:
            operators.take_over(self.key, self.id)
        self.is_resolved, self.may_be_told_their_place = how == "resolve", False
        self.is_with_people |= not self.is_resolved
        if how != "take over":
            self.owed = {}

    def _post(self, text):
        incoming = Incoming(Sender("api", self.customer), text, f"{self.customer}-{text}")
        return receive_message(self.key.organization, self.site, incoming, actor=SYSTEM)[0]

    def _running(self):
        return [worker for worker in self.workers if worker.stage != ENDED]

    def _worker(self, which):
        return self._running()[which % len(self._running())]


def test_each_burst_gets_one_answer_or_a_person_in_any_order_of_events(acme, monkeypatch):
    acme.configure(
        inbox_return_minutes=0,
        inbox_debounce_ms=SILENCE.seconds * 1000,
        inbox_debounce_max_ms=LONGEST_WAIT.seconds * 1000,
    )
    clock = take_control(monkeypatch)

    @seed(int(os.environ.get("FUZZ_SEED", 1)))
    def desk():
        return Desk(acme, clock)

    how = settings(
        max_examples=EXAMPLES,
        stateful_step_count=20,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    with acme.scope():
        run_state_machine_as_test(desk, settings=how)
