import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agents.replies import loop
from inbox.models import Conversation
from tests.agents.learning.loop import as_posted, cited, listed, rows, work
from tests.api import DELIVERY, RETURNS
from tests.cast import at_once
from tests.retrieval.extraction.samples import docx
from tests.retrieval.helpers import file, stored_files, texts

QUESTION = "Qual o prazo de entrega?"
CORRECTED = "O prazo de entrega é de 2 dias úteis para todo o país."


@pytest.fixture
def source(acme):
    acme.configure(language="en")
    return acme.learn(*DELIVERY)


def answered(tenant, contact="ana", **fields):
    return tenant.messages(tenant.ask(QUESTION, contact, **fields), "ai")[-1]


def marked(browser, answer):
    page = f"/inbox/wrong-answers/{answer['id']}/"
    return page, browser.post(f"{page}mark/", follow=True).context["sources"]


def test_marking_takes_over_and_lists_who_else_was_told_within_the_keys_sites(acme, rival, source):
    acme.post("sites", slug="north")
    near, far = answered(acme, "near", site="default"), answered(acme, "far", site="north")
    answer = answered(acme, site="default")
    id, route = answer["conversation_id"], f"messages/{answer['id']}/wrong"
    operator = acme.with_key("operator", sites=["default"])
    assert rival.request("POST", route).status_code == 404
    assert acme.with_key("client").request("POST", route).status_code == 403
    assert operator.request("POST", f"messages/{far['id']}/wrong").status_code == 404
    customers = acme.messages(id, "customer")[0]["id"]
    assert operator.request("POST", f"messages/{customers}/wrong").status_code == 400

    (shown,) = operator.post(route)["sources"]
    assert (shown["document_id"], shown["other_conversation_count"]) == (source, 1)
    assert shown["other_conversation_ids"] == [near["conversation_id"]]
    assert acme.post(route)["sources"][0]["other_conversation_count"] == 2
    assert acme.conversation(id)["owner"] == "human"
    lines = [message["text"] for message in acme.messages(id, "system")]
    assert lines == ["An answer was marked as wrong", "Taken over"]
    work(acme)
    assert listed(acme.browser()) == [(QUESTION, 1)]
    operator.ok("DELETE", route)
    assert listed(acme.browser()) == []


def test_an_answer_is_marked_even_if_its_conversation_cannot_be_reopened(acme, source):
    answer = answered(acme)
    acme.post(f"conversations/{answer['conversation_id']}/resolve")
    with acme.scope():
        Conversation.objects.update(resolved_at=timezone.now().replace(year=2020))
    newer = acme.say("oi")
    assert newer != answer["conversation_id"]
    acme.post(f"messages/{answer['id']}/wrong")
    assert needing_a_person(acme) == [newer]
    work(acme)
    assert listed(acme.browser()) == [(QUESTION, 1)]


def test_the_gap_closes_only_on_a_source_that_really_changed(acme, source):
    admin = acme.browser()
    page, (shown,) = marked(admin, answered(acme))
    form = as_posted(shown["form"])
    assert form["text"] == DELIVERY[1]
    admin.post(f"{page}correct/", form)  # before a worker has grouped the question
    work(acme)
    assert admin.get(page).context["fault"] == "It still gives the answer that was marked as wrong."

    admin.post(f"{page}correct/", form | {"text": CORRECTED})
    late = admin.post(f"{page}correct/", form | {"text": "Typed in another tab."})
    assert late.status_code == 409 and b"Typed in another tab." in late.content
    work(acme)
    assert admin.get(page).context["is_mended"] and rows(admin) == []
    assert "2 dias" in answered(acme, "next")["text"]


def test_unpublishing_can_be_undone_and_a_correction_never_revives_the_old_text(acme, source):
    admin = acme.browser()
    page, (shown,) = marked(admin, answered(acme))
    admin.post(f"{page}sources/{source}/unpublish/")
    assert cited(acme, acme.ask(QUESTION, "two")) == []
    admin.post(f"{page}sources/{source}/publish/")
    assert cited(acme, acme.ask(QUESTION, "three")) == [source]
    admin.post(f"{page}sources/{source}/unpublish/")
    admin.post(f"{page}correct/", as_posted(shown["form"], text=CORRECTED))
    assert acme.query(QUESTION)["results"] == []
    work(acme)
    assert acme.query(QUESTION)["answer"] == CORRECTED


def test_a_source_that_came_from_a_file_is_corrected_as_its_text(acme):
    html = f"<title>{DELIVERY[0]}</title><p>{DELIVERY[1]}</p>"
    source = acme.upload(SimpleUploadedFile("prazo.html", html.encode())).json()["id"]
    work(acme)
    admin = acme.browser()
    page, (shown,) = marked(admin, answered(acme))
    assert (shown["from_file"], shown["form"].initial["text"]) == ("prazo.html", DELIVERY[1])
    admin.post(f"{page}correct/", as_posted(shown["form"], text=CORRECTED))
    work(acme)
    assert acme.get(f"documents/{source}")["text"] == CORRECTED and rows(admin) == []


def test_only_those_with_the_right_see_or_change_a_source(acme, rival, source):
    answer = answered(acme)
    page, (shown,) = marked(acme.browser("operator"), answer)
    assert shown["passages"] == [DELIVERY[1]] and "form" not in shown
    form = as_posted(marked(acme.browser(), answer)[1][0]["form"], text=CORRECTED)
    blind = acme.browser("admin", classifications=["internal"])
    assert marked(blind, answer)[1] == []
    for browser, status in [
        (acme.browser("operator"), 403),
        (acme.browser("admin", sites=["default"]), 403),
        (blind, 404),
        (rival.browser(), 404),
    ]:
        assert browser.post(f"{page}sources/{source}/unpublish/").status_code == status
        assert browser.post(f"{page}correct/", form).status_code >= 400
    assert rival.browser().get(page).status_code == 404
    work(acme)
    assert acme.query(QUESTION)["answer"] == DELIVERY[1]


def test_the_control_costs_one_query_for_a_whole_thread(acme, source):
    answers = [answered(acme) for _ in range(3)]
    acme.post(f"messages/{answers[1]['id']}/wrong")
    admin = acme.browser()
    with CaptureQueriesContext(connection) as queries:
        html = admin.get(f"/inbox/{answers[0]['conversation_id']}/").content.decode()
    assert (html.count("Mark as wrong"), html.count("is-marked")) == (2, 1)
    assert sum("agents_question" in query["sql"] for query in queries) == 1


def needing_a_person(tenant):
    return [each["id"] for each in tenant.get("conversations?view=needs-person")["results"]]


def test_a_marked_answer_needs_a_person_until_one_replies(acme, source):
    answer = answered(acme)
    id, route = answer["conversation_id"], f"messages/{answer['id']}/wrong"
    acme.post(f"conversations/{id}/resolve")
    at_once(lambda: acme.post(route), lambda: acme.post(route))
    assert needing_a_person(acme) == [id]
    acme.post(f"conversations/{id}/messages", text="Desculpe, são 2 dias.")
    acme.post(route)
    assert needing_a_person(acme) == []


def test_marking_leaves_a_colleague_their_conversation(acme, source):
    answer = answered(acme)
    id = answer["conversation_id"]
    acme.browser("operator").post(f"/inbox/{id}/take-over/")
    colleague = acme.conversation(id)["assignee"]
    marked(acme.browser(), answer)
    assert colleague and acme.conversation(id)["assignee"] == colleague
    assert needing_a_person(acme) == [id]


def test_marking_stops_a_reply_that_is_being_written(acme, source, monkeypatch):
    answer, decide = answered(acme), loop.decide

    def mark_meanwhile(*given):
        acme.post(f"messages/{answer['id']}/wrong")
        return decide(*given)

    monkeypatch.setattr(loop, "decide", mark_meanwhile)
    id = acme.ask("E qual o prazo para o interior?")
    assert len(acme.messages(id, "ai")) == 1 and needing_a_person(acme) == [id]


def test_a_corrected_word_file_keeps_its_file_and_its_structure(acme):
    acme.configure(language="en")
    original = docx("# Entrega", DELIVERY[1], "# Trocas", RETURNS[1])
    source = acme.upload(file("regras.docx", original), external_id="rules").json()["id"]
    work(acme)
    admin = acme.browser()
    page, (shown,) = marked(admin, answered(acme))
    form = as_posted(shown["form"])
    admin.post(f"{page}correct/", form | {"text": form["text"].replace("\n", "\r\n")})
    work(acme)
    assert "marked as wrong" in admin.get(page).context["fault"] and len(rows(admin)) == 1

    admin.post(f"{page}correct/", form | {"text": form["text"].replace(DELIVERY[1], CORRECTED)})
    work(acme)
    assert rows(admin) == []
    acme.patch(f"documents/{source}", title="Regras da loja")
    acme.upload(file("regras.docx", original), external_id="rules")
    work(acme)
    assert sorted(texts(acme)) == [f"Entrega\n{CORRECTED}", f"Trocas\n{RETURNS[1]}"]
    assert [path.read_bytes() for path in stored_files(acme)] == [original]
    assert "corrected here" in admin.get("/admin/retrieval/document/").text
