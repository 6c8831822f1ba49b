import pytest

from retrieval.models import Revision
from retrieval.questions import storing
from retrieval.questions.likeness import likeness, read
from retrieval.search import Audience, SearchRequest, search
from tests.api import DELIVERY, RETURNS
from tests.cast import run_background
from tests.forms import Form
from tests.retrieval.helpers import count, sections

ASKED = "Me arrependi, e agora?"


def matched(tenant, question=ASKED, site="default"):
    with tenant.scope():
        audience = Audience.of_agent(
            tenant.organization, tenant.organization.site_set.get(slug=site).pk
        )
        hits = search(SearchRequest(question, audience)).hits
    assert not any(hit.matched_question for hit in hits[1:])
    return [(hit.document_id, hit.matched_question) for hit in hits if hit.matched_question]


@pytest.mark.parametrize(
    ("taught", "same", "different"),
    [
        (
            "parcela em quantas vezes?",
            ["dá pra dividir em qtas vezes", "Em quantas vezes vcs parcelam?"],
            ["quantas vezes posso trocar?", "parcela no boleto em quantas vezes?"],
        ),
        (
            "qual a potência da fritadeira de 8 litros?",
            ["fritadeira 8l qual potencia"],
            ["qual a potência da fritadeira de 12 litros?", "qual a potência da fritadeira?"],
        ),
        ("qual o preço do PN-0420?", ["qto custa o pn0420"], ["qual o preço do PN-0044?"]),
        ("entregam em Manaus?", ["vcs enviam p manaus"], ["entregam em belém?", "entregam?"]),
        ("tem camiseta no tamanho G?", ["camiseta g tem?"], ["tem camiseta no tamanho P?"]),
        ("a panela vai no forno?", ["pode ir ao forno a panela"], ["a tampa vai no forno?"]),
        ("quanto custa o frete?", ["qual o valor do frete"], ["quanto demora o frete?"]),
        (
            "How do I import my contacts?",
            ["can u import contatcs", "how to import all my contacts"],
            ["How do I export my contacts?", "I can't import my contacts"],
        ),
        (
            "convert points to cash",
            ["can I convert my points to cash?"],
            ["convert cash to points"],
        ),
    ],
)
def test_near_wordings_match_and_other_questions_do_not(taught, same, different):
    assert [each for each in same + different if likeness(read(each), read(taught))] == same


def test_a_question_holds_at_once_and_outlives_a_replacement(acme):
    returns = acme.learn(*RETURNS, external_id="returns")
    acme.learn(*DELIVERY)
    revisions = count(Revision._meta.db_table)
    assert matched(acme) == []
    changed = acme.patch(f"documents/{returns}", questions=[f" {ASKED}\n", ASKED.lower()])
    assert (changed["questions"], changed["status"]) == ([ASKED], "ready")
    assert count(Revision._meta.db_table) == revisions
    assert matched(acme, "eu me arrependi e agora") == [(returns, ASKED)]
    reply = acme.query(ASKED, min_score=1)
    assert "30 dias" in reply["answer"] and "arrependi" not in reply["answer"] + reply["context"]

    acme.learn(RETURNS[0], "Devolva em 60 dias.", external_id="returns")
    assert matched(acme) == [(returns, ASKED)]
    acme.patch(f"documents/{returns}", questions=[])
    assert matched(acme) == []


def test_a_document_that_search_did_not_find_is_found_by_its_question(acme):
    acme.learn("Lojas", sections(25, "Me arrependi"))
    text = f"## Pesos\n\nThe box weighs 2 kg.\n\n## Devolução\n\n{RETURNS[1]}"
    id = acme.learn("Regras", text, questions=[ASKED])
    first = acme.query(ASKED, answer=False)["results"][0]
    assert (first["document_id"], first["section"]) == (id, "Devolução")


def test_questions_reach_only_the_documents_readers(acme, rival):
    acme.post("sites", slug="north")
    shared = acme.learn(*RETURNS, questions=[ASKED])
    northern = acme.learn(*DELIVERY, questions=[ASKED], site="north")
    assert (matched(acme), matched(rival)) == ([(shared, ASKED)], [])
    assert matched(acme, site="north") == [(northern, ASKED)]
    acme.patch(f"documents/{shared}", classification="internal")
    assert matched(acme) == []
    acme.patch(f"documents/{shared}", classification="public", published=False)
    assert matched(acme) == []


def test_bad_questions_are_refused_and_change_nothing(acme, monkeypatch):
    monkeypatch.setattr(storing, "QUESTIONS_PER_ORGANIZATION", 2)
    id = acme.learn(*RETURNS, questions=[ASKED])
    for bad in [ASKED, None, [""], [None], ["x" * 301], list(map(str, range(101))), [*"abc"]]:
        refusal = acme.request("PATCH", f"documents/{id}", {"title": "New", "questions": bad})
        assert refusal.status_code == 400 and "questions" in refusal.json()["error"]["field"]
    body = {"title": "T", "text": "t", "questions": ["a", "b"]}
    assert acme.request("POST", "documents", body).status_code == 400
    (kept,) = acme.get("documents")["results"]
    assert (kept["title"], kept["questions"]) == (RETURNS[0], [ASKED])


def test_the_admin_edits_them_and_a_stale_page_drops_none(acme):
    id = acme.learn(*RETURNS)
    admin, page = acme.browser(), f"/admin/retrieval/document/{id}/change/"
    stale = Form(admin, page)
    assert Form(admin, page).send(questions="x" * 301).context["errors"]
    assert Form(admin, page).send(questions=f"{ASKED}\r\n\r\nNão serviu").status_code == 302
    assert stale.send(title="Trocas").status_code == 302
    run_background()
    assert acme.get(f"documents/{id}")["questions"] == [ASKED, "Não serviu"]
    Form(admin, page).send(questions="")
    assert acme.get(f"documents/{id}")["questions"] == []
