"""Steps, replies per hour and tokens per day."""

from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from agents.models import Run
from agents.replies import loop
from audit.models import Event
from inbox.models import Message
from tests.standins.script import ANSWER, Turn, search
from tests.standins.shop import NOTICE, QUESTION, ask_patiently, runs, told

pytest_plugins = ["tests.standins.fixtures"]


def reason(desk, id):
    return (desk.conversation(id)["handoff"] or {}).get("reason")


@pytest.mark.parametrize("provider", ["gemini", "openai"])
@pytest.mark.parametrize(("searches", "sent", "why"), [(4, ANSWER, None), (9, NOTICE, "LIMIT")])
def test_an_attempt_has_five_steps(desk, model, searches, sent, why):
    model.script += [search("returns")] * searches
    id = ask_patiently(desk)
    assert (told(desk, id), reason(desk, id), len(model.requests)) == ([sent], why, 5)


def test_one_step_cannot_search_without_end(desk, model):
    model.script += [sum([search("returns")] * 15, Turn())]
    assert told(desk, desk.ask(QUESTION)) == [ANSWER]
    assert [step["kind"] for step in runs(desk)[0].steps].count("search") == loop.MAX_SEARCHES


def test_two_bots_are_stopped_until_a_person_has_looked(desk, model):
    desk.configure(agent_max_replies_per_hour=1)
    id = desk.ask(QUESTION)
    with desk.scope():
        Message.objects.update(created_at=timezone.now() - timedelta(minutes=61))
    desk.ask(QUESTION)
    desk.ask(QUESTION)
    assert told(desk, id) == [ANSWER, ANSWER, NOTICE] and len(model.requests) == 2
    assert reason(desk, id) == "LIMIT"
    with desk.scope():
        asked = Event.objects.filter(action="message.received").latest("id")
        assert Event.objects.get(action="conversation.handed_off").request_id == asked.request_id
    assert told(desk, desk.ask(QUESTION, "another")) == [ANSWER]

    desk.post(f"conversations/{id}/hand-back")
    desk.run_agent(id)
    assert told(desk, id)[-1] == ANSWER


def test_the_token_budget_lasts_until_the_organizations_midnight(stocked, model):
    stocked.configure(agent_daily_token_budget=2200, time_zone="Asia/Tokyo")
    reasons = [reason(stocked, stocked.ask(QUESTION, name)) for name in "abc"]
    assert reasons == [None, None, "LIMIT"] and len(model.requests) == 2
    refused = stocked.request("POST", "rag/query", {"question": QUESTION})
    assert (refused.status_code, refused.json()["error"]["code"]) == (503, "budget")

    now = timezone.now().astimezone(ZoneInfo("Asia/Tokyo"))
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    for contact, seconds, expected in [("d", 0, "LIMIT"), ("e", 1, None)]:
        with stocked.scope():
            Run.objects.update(started_at=midnight - timedelta(seconds=seconds))
        assert reason(stocked, stocked.ask(QUESTION, contact)) == expected
