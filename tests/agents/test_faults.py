"""Exactly one retry, whatever goes wrong at the provider, and then a person."""

import logging
from datetime import timedelta

import pytest
from django.utils import timezone

from audit.models import AIInteraction
from inbox.models import Conversation
from tenants.models import Outage
from tests.standins import script
from tests.standins.script import ANSWER, HttpError, Turn, call, handoff, reply, search
from tests.standins.shop import NOTICE, QUESTION, ask_patiently, runs, told

pytest_plugins = ["tests.standins.fixtures"]
every = pytest.mark.parametrize("provider", ["gemini", "openai", "responses"])

# Each with what the operator is told of it.
FAULTS = {
    "429": (HttpError(429), "HTTP 429"),
    "500": (HttpError(500), "HTTP 500"),
    "503": (HttpError(503), "HTTP 503"),
    "dropped": (script.DROP, "connection"),
    "hang": (script.HANG, "timeout"),
    "drip": (script.DRIP, "timeout"),
    "not json": (script.NOT_JSON, "not valid"),
    "blocked": (script.BLOCKED, "blocked"),
    "filtered": (Turn(text="To make a", finish="SAFETY"), "blocked"),
    "cut off": (Turn(text="You can", finish="MAX_TOKENS"), "cut off"),
    "continuation": (Turn(text="You can", finish="CONTINUATION"), "cut off"),
    "empty": (Turn(), "empty"),
    "only reasoning": (Turn(reasoning="Hm."), "empty"),
    "blank reply": (reply(" "), "empty"),
    "markup": (Turn(text='<tool_call>{"name": "reply"}</tool_call>'), "markup"),
    "invalid reply": (call("reply", {"sources": "all"}), "not valid"),
    "invalid search": (call("search_knowledge", {"q": 1}), "not valid"),
    "invalid handoff": (Turn(text="Bia will help.") + handoff("AI_ERROR"), "not valid"),
    "unknown tool": (call("refund", {"order": 7}), "not valid"),
}


@every
@pytest.mark.exhaustive
def test_each_fault_takes_two_requests_and_then_a_person(desk, model, caplog):
    shown = []
    for name, (fault, cause) in FAULTS.items():
        desk.configure(agent_timeout_ms=1000 if cause == "timeout" else 30_000)
        with desk.scope():
            Outage.objects.all().delete()  # or so many in a row would pause the model
        model.script, model.requests = [fault] * 3, []
        id = ask_patiently(desk, contact=name)
        conversation = desk.conversation(id)
        _question, notice, alert = desk.messages(id)
        shown += [conversation, alert]
        assert len(model.requests) == 2, name
        assert (notice["text"], notice["private"]) == (NOTICE, False)
        assert (alert["kind"], alert["private"]) == ("alert", True)
        assert QUESTION in alert["text"] and conversation["priority"] == "high"
        assert conversation["handoff"]["reason"] == "AI_ERROR"
        assert cause in conversation["handoff"]["summary"], name

    formatter = next(h.formatter for h in logging.getLogger().handlers if h.name == "stderr")
    log = "\n".join(map(formatter.format, caplog.records))
    assert "attempt_failed" in log and QUESTION not in log
    assert model.key not in f"{log} {shown} {[vars(run) for run in runs(desk)]}"


@every
def test_one_failure_and_then_success_gives_one_reply(desk, model):
    model.script += [search("returns"), script.DROP]
    id = ask_patiently(desk)
    assert told(desk, id) == [ANSWER] and len(model.requests) == 3
    assert model.chats[2] == model.chats[0]
    assert [(run.attempt, run.outcome) for run in runs(desk)] == [(1, "failed"), (2, "replied")]

    model.script += [HttpError(503)]  # the next question has a retry of its own
    assert told(desk, ask_patiently(desk)) == [ANSWER, ANSWER]


@pytest.mark.parametrize(
    ("provider", "fault"),
    [
        ("openai", call("reply", '{"text": "You c')),
        ("openai", Turn(text="You can", finish="abort")),
        ("openai", Turn(text="You can can can", finish="repetition")),
        ("openai", Turn(calls=reply("You can").calls, finish="error")),
        ("responses", Turn(text="You can", finish="max_messages")),
        ("gemini", Turn(text="You can", finish="MALFORMED_FUNCTION_CALL")),
        ("gemini", Turn(text="You can", finish="OTHER")),
    ],
)
def test_a_fault_particular_to_one_provider_is_retried(desk, model, fault):
    model.script += [fault]
    assert told(desk, ask_patiently(desk)) == [ANSWER] and len(model.requests) == 2


@every
@pytest.mark.parametrize(("asked", "waited"), [(7, 7), (3600, 10)])
def test_a_short_retry_delay_is_honoured(desk, model, asked, waited):
    model.script += [HttpError(429, retry_after=asked)]
    before = timezone.now()
    id = desk.ask(QUESTION)
    with desk.scope():
        failed_at = Conversation.objects.get().reply_due_at - timedelta(seconds=waited)
        assert before <= failed_at <= timezone.now()
        Conversation.objects.update(reply_due_at=before)
    desk.run_agent(id)
    assert told(desk, id) == [ANSWER] and len(model.requests) == 2


def test_the_time_limit_covers_all_the_steps_of_an_attempt(desk, model):
    desk.configure(agent_timeout_ms=600)
    model.delay = 0.25
    model.script += [search("returns"), search("refunds")]
    assert told(desk, desk.ask(QUESTION)) == []
    assert "timeout" in runs(desk)[0].error


@every
def test_a_search_for_text_that_cannot_be_stored_is_no_fault(desk, model):
    model.script += [search("ret\x00urns"), search("")]
    assert told(desk, desk.ask(QUESTION)) == [ANSWER]
    with desk.scope():
        assert AIInteraction.objects.count() == 3


def test_after_an_outage_one_hand_back_answers_what_is_pending(desk, model):
    model.script += [HttpError(503)] * 8
    *waiting, taken = [ask_patiently(desk, contact=name) for name in "abcd"]
    desk.post(f"conversations/{taken}/take-over")
    browser = desk.browser()
    assert browser.get("/inbox/").content.count(b"/inbox/hand-back-failed/") > 0

    assert desk.post("conversations/hand-back-failed") == {"count": 3}
    for id in [*waiting, taken]:
        desk.run_agent(id)
    assert [told(desk, id) for id in waiting] == [[NOTICE, ANSWER]] * 3
    assert told(desk, taken) == [NOTICE]
    assert b"/inbox/hand-back-failed/" not in browser.get("/inbox/").content


@pytest.mark.parametrize("provider", ["gemini", "openai"])
def test_the_summary_gives_the_providers_reason_and_the_log_does_not(desk, model, caplog):
    model.script += [HttpError(500)] * 2
    summary = desk.conversation(ask_patiently(desk))["handoff"]["summary"]
    assert "HTTP 500" in summary and "Failed for key [key]" in summary
    assert "ai_error_handoff" in caplog.text and "Failed for key" not in caplog.text
