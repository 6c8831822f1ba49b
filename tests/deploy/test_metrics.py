from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from agents.models import Run
from audit.models import AIInteraction
from inbox.models import Dispatch, Message
from tests.api import DELIVERY
from tests.inbox.pages import set_fields
from tests.standins.receiver import Receiver

TOKEN = "metrics-token"


def ask(authorization):
    return Client().get("/metrics", headers={"Authorization": authorization})


@pytest.fixture
def scrape(settings, database):
    settings.METRICS_TOKEN = TOKEN

    def figures():
        families = text_string_to_metric_families(ask(f"Bearer {TOKEN}").text)
        return {
            " ".join([sample.name.removeprefix("balcao_"), *sample.labels.values()]): sample.value
            for family in families
            for sample in family.samples
        }

    return figures


def ago(**span):
    return timezone.now() - timedelta(**span)


def test_only_the_token_opens_them(acme, settings):
    settings.METRICS_TOKEN = ""
    assert ask("Bearer ").status_code == 404
    settings.METRICS_TOKEN = TOKEN
    for wrong in ("", "Bearer ", TOKEN, f"Bearer {TOKEN}x", "Bearer é", f"Bearer {acme.key}"):
        assert ask(wrong).status_code == 401
    assert acme.browser().get("/metrics").status_code == 401
    assert ask(f"Bearer {TOKEN}").status_code == 200


def test_intake_runs_and_due_replies_add_up_over_organizations(acme, rival, scrape):
    assert not any(scrape().values())
    acme.learn(*DELIVERY)
    acme.ask("qual o prazo de entrega?", "earlier")
    with acme.scope():
        Message.objects.update(created_at=ago(minutes=6))
        Run.objects.update(started_at=ago(minutes=6))
    acme.ask("qual o prazo de entrega?")
    acme.query("qual o prazo de entrega?")  # a run, but no reply to a customer
    rival.ask("quero falar com um atendente")
    for tenant, contact, seconds in [(acme, "bia", 20), (rival, "bia", 900), (acme, "caio", -900)]:
        set_fields(tenant, tenant.say("oi", contact), reply_due_at=ago(seconds=seconds))

    figures = scrape()
    assert (figures["intake_messages_5m"], figures["due_replies"]) == (5, 2)
    assert 900 <= figures["oldest_due_reply_age_seconds"] < 1200
    runs = {name: count for name, count in figures.items() if name.startswith("runs") and count}
    assert runs == {"runs_5m replied": 1, "runs_5m handed_off": 1}


def test_search_latency_is_of_recent_searches(acme, rival, scrape):
    acme.query("prazo", answer=False)
    assert scrape()["search_latency_seconds 50"] < 300
    with acme.scope():
        AIInteraction.objects.update(created_at=ago(minutes=6))
    for tenant, latencies in [(acme, range(100, 0, -2)), (rival, range(1, 100, 2))]:
        same = {"organization": tenant.organization, "type": AIInteraction.RAG_QUERY}
        with tenant.scope():
            AIInteraction.objects.bulk_create(
                AIInteraction(**same, context={"latency_ms": ms}) for ms in latencies
            )
    figures = scrape()
    assert figures["searches_5m"] == 100
    assert [figures[f"search_latency_seconds {p}"] for p in (50, 95, 99)] == [0.05, 0.095, 0.099]


def test_the_backlog_counts_those_waiting_in_line_too(acme, scrape, settings):
    settings.ALLOW_PRIVATE_URLS = True
    with Receiver() as first, Receiver() as second:
        for receiver in (first, second):
            acme.post("webhooks", url=f"{receiver.url}/hook")
        for text in ("um", "dois", "três"):
            acme.say(text)
    with acme.scope():
        Dispatch.objects.exclude(due_at=None).update(queued_at=ago(hours=1))
    figures = scrape()
    assert (figures["outbox_backlog webhook"], figures["outbox_backlog channel"]) == (6, 0)
    assert 3600 <= figures["outbox_oldest_age_seconds webhook"] < 3900
