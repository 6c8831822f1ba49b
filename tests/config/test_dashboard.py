import html
import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from agents.models import Run
from tests.api import DELIVERY
from tests.inbox.pages import ids, set_fields

QUESTION = "qual o prazo de entrega?"


def section(page, id):
    markup = re.search(rf'id="{id}">(.*?)</section>', page, re.DOTALL)[1]
    return " ".join(re.sub(r"<.*?>", " ", markup).split())


def test_a_new_organization_gets_a_checklist_that_ticks_itself(acme):
    acme.configure(language="en")
    admin = acme.browser()
    page = admin.get("/admin/").text
    assert "Get ready for your first customer" in page and 'class="done"' not in page
    acme.learn(*DELIVERY)
    acme.configure(chat_enabled=True)
    assert admin.get("/admin/").text.count('class="done"') == 2
    acme.say("oi")
    assert "Handoffs by reason" in admin.get("/admin/").text


@pytest.fixture
def month(acme, rival):
    acme.configure(language="en")
    acme.post("sites", slug="outlet")
    acme.learn(*DELIVERY)
    rival.ask("me passa pra uma pessoa")
    alone, older = acme.ask(QUESTION, "ana"), acme.ask(QUESTION, "bia")
    handed_back = acme.ask(QUESTION, "caio")
    acme.ask("me passa pra uma pessoa", "caio")
    acme.post(f"conversations/{handed_back}/hand-back")
    by_team = acme.ask("vocês fazem gravação a laser em canecas?", "dani", site="outlet")
    acme.post(f"conversations/{by_team}/messages", text="Fazemos!")
    acme.say("history", "edu", sent_at=str(timezone.now() - timedelta(days=3)))
    for id in (alone, older, handed_back, by_team):
        acme.post(f"conversations/{id}/resolve")
    set_fields(acme, older, created_at=timezone.now() - timedelta(days=10), rating=5)
    set_fields(acme, by_team, rating=2, first_response_ms=150_000)
    acme.query("capital da Mongólia", use_case="trial")
    with acme.scope():
        spent = {"input_tokens": 1000, "output_tokens": 200, "cost_usd": 1.5}
        Run.objects.create(
            organization=acme.organization, conversation_id=alone, outcome="failed", **spent
        )
        Run.objects.create(organization=acme.organization, outcome="failed")


def test_it_counts_the_period_of_this_organization(acme, month):
    page = acme.browser().get("/admin/").text
    assert "Conversations 4 " in section(page, "started")
    assert "50% 2 of the 4 resolved" in section(page, "ai-alone")
    assert "2.5 min" in section(page, "team-response")
    assert re.search(r"\d\.\d s", section(page, "ai-response"))
    assert "3.5 Out of 5. Ratings given: 2" in section(page, "rating")
    assert "AI errors 1 Of 6 attempts" in section(page, "errors")
    assert "US$ 1.50 Tokens: 1,200" in section(page, "cost")
    assert "Asked for a person 1 No answer in the documents 1" in section(page, "handoffs")
    assert "25% 1 of 4" in section(page, "fallback")
    timings = acme.browser().get("/admin/search-timings/").text
    assert re.search(r"Exact 4 [\d.]+ ms [\d.]+ ms", section(timings, "latency"))
    assert "ef_search" not in page
    chart = json.loads(html.unescape(re.search(r'data-value="(.*?)"', page)[1]))
    assert [(each["data"][-11], each["data"][-1]) for each in chart["datasets"]] == [
        (1, 1),
        (0, 2),
        (0, 0),
    ]
    for period, count in [("7d", 3), ("12m", 4), ("nonsense", 4)]:
        page = acme.browser().get(f"/admin/?period={period}").text
        assert f"Conversations {count} " in section(page, "started")


def test_an_admin_of_one_site_counts_only_that_site(acme, month):
    page = acme.browser("admin", sites=["outlet"]).get("/admin/").text
    assert "0% 0 of the 1 resolved" in section(page, "ai-alone")
    assert "Asked for a person 0" in section(page, "handoffs")
    assert "US$ 0.00" in section(page, "cost") and "100% 1 of 1" in section(page, "fallback")


def test_it_lists_ratings_with_their_comments_and_counts_wrong_answers(acme, rival):
    acme.configure(language="en")
    acme.post("sites", slug="outlet")
    good, bad, silent = acme.ask("oi", "a"), acme.ask("oi", "b", site="outlet"), acme.say("oi", "c")
    set_fields(acme, good, rating=5, rating_comment="<b>Ótimo")
    set_fields(acme, bad, rating=1, rating_comment="Demorou", rated_at=timezone.now())
    set_fields(acme, silent, rating=1)
    set_fields(rival, rival.say("oi"), rating=1, rating_comment="Theirs")
    acme.post(f"messages/{acme.messages(good, 'ai')[0]['id']}/wrong")
    admin, outlet = acme.browser(), acme.browser("admin", sites=["outlet"])

    for client, commented, wrong in [(admin, [bad, good], 1), (outlet, [bad], 0)]:
        page = client.get("/admin/")
        assert ids("rated", page) == commented
        assert f"Answers marked wrong {wrong} " in section(page.text, "wrong")
    assert "&lt;b&gt;Ótimo" in admin.get("/admin/").text
    for query, wanted in [("page=x", [bad, silent, good]), ("rating=1&commented=1", [bad])]:
        assert ids("rated", admin.get(f"/admin/ratings/?{query}")) == wanted
    found = acme.get("reports/ratings")["results"]
    assert [(each["rating"], each["comment"]) for each in found] == [
        (1, ""),
        (1, "Demorou"),
        (5, "<b>Ótimo"),
    ]
