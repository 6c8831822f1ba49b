from datetime import timedelta
from importlib import import_module

import pytest
from django.db import connections
from django.utils import timezone

from agents.learning import grouping
from agents.models import Case, Question, Run
from tests.agents.learning.loop import (
    GAPS,
    PARKING,
    WRAPPING,
    WRAPPING_REPLY,
    a_gap,
    as_posted,
    cited,
    first_gap,
    hand_off,
    listed,
    page_of,
    publish,
    rows,
    work,
)
from tests.api import DELIVERY


@pytest.fixture(autouse=True)
def english(acme):
    acme.configure(language="en")


def test_questions_group_by_meaning_and_rank_by_customers(acme):
    for _ in range(3):
        acme.post(f"conversations/{hand_off(acme, PARKING, 'insistent')}/resolve")
    hand_off(acme, WRAPPING[0], "one")
    hand_off(acme, WRAPPING[1], "two")
    acme.ask("me passa pra uma pessoa", "three")
    work(acme)
    assert listed(acme.browser()) == [(WRAPPING[0], 2), (PARKING, 1)]


def test_greetings_details_and_fragments_do_not_spoil_a_question(acme):
    contact = {"external_id": "z", "name": "Zuleica Tal"}
    for text in ["oi, bom dia!", "aqui é a zuleica, cpf 123.456.789-09", "vocês fazem embrulho"]:
        acme.say(text, contact)
    hand_off(acme, "para presente?", contact)
    work(acme)
    assert listed(acme.browser()) == [(WRAPPING[0], 1)]


def test_after_that_did_not_help_the_question_is_the_one_before(acme):
    acme.learn(*DELIVERY)
    acme.ask("Qual o prazo de entrega?")
    hand_off(acme, "isso não ajudou")
    work(acme)
    assert listed(acme.browser()) == [("Qual o prazo de entrega?", 1)]


def test_a_worker_that_fails_midway_loses_no_question(acme, monkeypatch):
    hand_off(acme)
    with monkeypatch.context() as broken:
        broken.setattr(grouping, "embed", lambda texts: 1 / 0)
        work(acme)
    assert listed(acme.browser()) == []
    with acme.scope():
        Question.objects.update(work_due_at=timezone.now() - timedelta(seconds=1))
    work(acme)
    assert listed(acme.browser()) == [(WRAPPING[0], 1)]


def test_the_draft_is_the_public_replies_without_the_customers_details(acme):
    id = hand_off(acme, contact={"external_id": "z", "name": "Zuleica Tal"})
    for text, private in [
        ("Oi ZULEICA, um momento.", False),
        ("Para esta cliente é de graça.", True),
        (f"{WRAPPING_REPLY} Mandei o cupom para zt@example.com.", False),
    ]:
        acme.post(f"conversations/{id}/messages", text=text, private=private)
    acme.post(f"conversations/{id}/hand-back")
    acme.post(f"conversations/{id}/messages", text="Outro assunto: sua nota fiscal saiu.")
    hand_off(acme, WRAPPING[1], "two", reply=WRAPPING_REPLY)
    work(acme)
    admin = acme.browser()
    response = admin.get(f"{first_gap(admin)}change/")
    draft = response.context["form"].initial["text"]
    assert draft == f"{WRAPPING_REPLY} Mandei o cupom para [e-mail]."
    for left_out in ["zuleica", "de graça", "nota fiscal", "zt@"]:
        assert left_out not in response.content.decode().lower()
    assert acme.get("documents")["results"] == []


def test_a_gap_closes_once_the_agent_answers_from_the_article_and_can_come_back(acme):
    admin, gap = a_gap(acme)
    form = as_posted(page_of(admin, gap)["form"])
    assert admin.post(f"{gap}publish/", form).status_code == 302
    assert "meanwhile" in admin.post(f"{gap}publish/", form).content.decode()
    assert rows(admin)[0]["status"]["name"] == "checking"
    work(acme)
    (article,) = acme.get("documents")["results"]
    assert (listed(admin), listed(admin, "closed")) == ([], [(WRAPPING[0], 0)])
    (case,) = admin.get("/admin/agents/case/").context["cl"].result_list
    assert (case.transcript, case.expects_document_id) == (WRAPPING[0], article["id"])
    assert case.passed
    with acme.scope():
        assert Run.objects.filter(conversation=case.conversation).count() == 1
    assert cited(acme, acme.ask(WRAPPING[1], "two")) == [article["id"]]

    acme.patch(f"documents/{article['id']}", published=False)
    hand_off(acme, WRAPPING[2], "three")
    work(acme)
    assert listed(admin) == [(WRAPPING[2], 1)] and rows(admin)[0]["status"]["name"] == "back"
    publish(admin, gap)
    work(acme)
    assert listed(admin) == [] and len(acme.get("documents")["results"]) == 1


def test_a_gap_says_why_it_stays_open_and_is_tested_again_after_a_change(acme):
    admin, gap = a_gap(acme)
    publish(admin, gap, title="Horário", text="Abrimos às nove da manhã.")
    work(acme)
    assert "It handed off" in page_of(admin, gap)["fault"]
    publish(admin, gap, title=WRAPPING[0], text=WRAPPING_REPLY, classification="internal")
    work(acme)
    assert "may not read articles classified as “Internal”" in page_of(admin, gap)["fault"]

    outsider = acme.browser("admin").get(f"{gap}change/")
    assert outsider.context["fault"] == "Its article is outside your access."
    assert outsider.context["document"] is None

    (article,) = acme.get("documents")["results"]
    acme.patch(f"documents/{article['id']}", classification="public")
    work(acme)
    assert listed(admin) == []
    with acme.scope():
        assert Case.objects.get().passed


def test_an_answer_from_another_article_does_not_close_it(acme):
    admin, gap = a_gap(acme)
    right = acme.learn(WRAPPING[0], WRAPPING_REPLY)
    publish(admin, gap, title=DELIVERY[0], text=DELIVERY[1])
    work(acme)
    assert "not cited" in page_of(admin, gap)["fault"]
    acme.configure(agent_classifications=["public", "internal"])
    assert "outside your access" in page_of(acme.browser("admin"), gap)["fault"]
    admin.post(f"{gap}link/", {"document": right})
    work(acme)
    assert listed(admin) == []


def test_a_dismissed_gap_stays_out_of_sight_until_it_is_restored(acme):
    admin, gap = a_gap(acme)
    admin.post(f"{gap}dismiss/")
    hand_off(acme, WRAPPING[1], "two")
    work(acme)
    assert (listed(admin), listed(admin, "dismissed")) == ([], [(WRAPPING[0], 2)])
    admin.post(f"{gap}restore/")
    stray = page_of(admin, gap)["exchanges"][1].question
    admin.post(f"{gap}separate/", {"question": stray.pk})
    assert sorted(listed(admin)) == [(WRAPPING[1], 1), (WRAPPING[0], 1)]


def test_gaps_stay_within_an_organization_and_its_sites(acme, rival):
    acme.post("sites", slug="north")
    admin, gap = a_gap(acme, site="default")
    hand_off(acme, WRAPPING[1], "two", site="north")
    hand_off(rival, WRAPPING[2])
    work(acme)
    northern = acme.browser("admin", sites=["north"])
    assert listed(northern) == [(WRAPPING[1], 1)]
    assert northern.get(GAPS).context["tabs"][0][2] == 1
    assert listed(rival.browser()) == [(WRAPPING[2], 1)]
    form = as_posted(page_of(admin, gap)["form"])
    for outsider in (northern, rival.browser()):
        assert outsider.get(f"{gap}change/").status_code == 404
        for command in ("publish", "link", "dismiss", "restore", "separate", "merge"):
            assert outsider.post(f"{gap}{command}/", form).status_code == 404
    assert acme.browser("operator").get(GAPS, follow=True).status_code == 403

    for beyond in [{"site_id": ""}, {"classification": "internal"}, {"text": " "}]:
        typed = {"title": "Kept", "text": "Sim.", **beyond}
        refused = publish(northern, first_gap(northern), **typed)
        assert list(refused.context["form"].errors) == list(beyond) and b"Kept" in refused.content
    assert acme.get("documents")["results"] == []


def test_handoffs_from_before_an_upgrade_are_collected(acme):
    hand_off(acme)
    acme.ask("me passa pra uma pessoa", "two")
    upgrade = import_module("agents.migrations.0005_learning_sweeps")
    with connections["owner"].cursor() as owner:
        owner.execute("UPDATE agents_run SET awaits_collection = false")
        owner.execute(upgrade.COLLECT_EARLIER_HANDOFFS)
        assert owner.rowcount == 1
    work(acme)
    assert listed(acme.browser()) == [(WRAPPING[0], 1)]


def test_erasure_names_the_article_that_was_written_from_the_conversation(acme):
    admin, gap = a_gap(acme)
    publish(admin, gap)
    work(acme)
    (article,) = acme.get("documents")["results"]
    contact = acme.get("contacts")["results"][0]["id"]
    page = admin.get(f"/admin/inbox/contact/{contact}/change/").text
    assert f"/admin/retrieval/document/{article['id']}/change/" in page
    assert acme.ok("DELETE", f"contacts/{contact}")["article_ids"] == [article["id"]]
