from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from agents.models import Case, Question, Run
from agents.replies import loop
from agents.work import Answer
from inbox.actions.ai import Choice, Handoff
from inbox.models import HandoffReason
from tests.agents.learning.loop import (
    GAPS,
    PARKING,
    WRAPPING,
    a_gap,
    cited,
    first_gap,
    hand_off,
    listed,
    page_of,
    publish,
    rows,
    work,
)
from tests.api import DELIVERY, RETURNS
from tests.forms import Form

pytest_plugins = ["tests.standins.fixtures"]

REGRET = "Me arrependi, e agora?"
NO_ANSWER = Handoff(HandoffReason.NO_ANSWER, "")
CASES = "/admin/agents/case/"


@pytest.fixture(autouse=True)
def english(acme):
    acme.configure(language="en")


@pytest.fixture
def deciding(monkeypatch):
    """Calls something with the model's decision given: when it is unsure is not tested here."""

    def call(decision, function, *arguments):
        with monkeypatch.context() as scripted:
            scripted.setattr(loop, "decide", lambda *given: decision)
            return function(*arguments)

    return call


@pytest.fixture
def offer(acme):
    choices = tuple(Choice(each[0], acme.learn(*each)) for each in (RETURNS, DELIVERY))
    return Answer(f"1. {RETURNS[0]}\n2. {DELIVERY[0]}", choices=choices)


@pytest.fixture
def pick(acme, offer, deciding):
    def ask_and_pick(contact, number=1, *, asks=True):
        if asks:
            deciding(offer, acme.ask, REGRET, contact)
        answer = Answer("Assim.", picked_document_id=offer.choices[number - 1].document_id)
        id = deciding(answer, acme.ask, str(number), contact)
        work(acme)
        return id

    return ask_and_pick


def let_time_pass(tenant):
    with tenant.scope():
        Question.objects.exclude(work_due_at=None).update(
            work_due_at=timezone.now() - timedelta(seconds=1)
        )
    work(tenant)


def test_one_click_gives_the_nearest_article_the_redacted_question(acme, deciding):
    delivery, returns = acme.learn(*DELIVERY), acme.learn(*RETURNS)
    acme.learn("Devolução", "Devolvo a compra se me arrepender.", classification="internal")
    contact = {"external_id": "z", "name": "Zuleica Tal"}
    deciding(NO_ANSWER, acme.ask, "A Zuleica se arrependeu da compra 98765, devolvo?", contact)
    work(acme)
    admin = acme.browser()
    assert RETURNS[0] in admin.get(GAPS).text
    gap = first_gap(admin)
    admin.post(f"{gap}link/", {"document": delivery})
    for _click in range(2):
        admin.post(f"{gap}link/", {"document": returns})
    taught = {each["id"]: each["questions"] for each in acme.get("documents")["results"]}
    assert (taught[delivery], taught[returns]) == ([], ["A se arrependeu da compra, devolvo?"])
    work(acme)
    assert listed(admin) == []
    assert cited(acme, acme.ask("me arrependi da compra, posso devolver?", "two")) == [returns]


def test_gaps_are_linked_and_merged_through_the_api(acme, rival, deciding):
    acme.post("sites", slug="north")
    returns = acme.learn(*RETURNS)
    for contact, text in enumerate([REGRET, "O tênis ficou apertado, o que faço?"]):
        deciding(NO_ANSWER, lambda *given: acme.ask(*given, site="default"), text, str(contact))
    hand_off(acme, PARKING, "far", site="north")
    work(acme)
    far, tight, regret = (gap["id"] for gap in acme.get("gaps")["results"])
    for api, other, status in [(acme, far, 400), (acme, regret, 400), (rival, tight, 404)]:
        assert (
            api.request("POST", f"gaps/{regret}/merge", {"other_id": other}).status_code == status
        )
    merged = acme.post(f"gaps/{regret}/merge", other_id=tight)
    assert (merged["customers"], merged["proposed_article"]["document_id"]) == (2, returns)
    again = acme.browser().post(f"{GAPS}{regret}/merge/", {"other": tight}, follow=True)
    assert "merged already" in again.text

    acme.with_key("admin", sites=["default"]).post(f"gaps/{regret}/link", document_id=returns)
    assert acme.get(f"documents/{returns}")["questions"] == []  # every site shares it
    assert acme.post(f"gaps/{regret}/link", document_id=returns)["status"] == "checking"
    assert acme.get(f"documents/{returns}")["questions"] == merged["questions"]
    work(acme)
    assert [gap["id"] for gap in acme.get("gaps?view=closed")["results"]] == [regret]


def test_a_choice_is_proposed_once_several_customers_agree(acme, offer, pick, deciding):
    admin, returns = acme.browser(), offer.choices[0].document_id
    deciding(offer, acme.ask, REGRET, "one")
    deciding(offer, acme.ask, "sim", "one")  # which does not say which, so they are offered again
    pick("one", asks=False)
    pick("one")
    pick("dissenter", number=2)
    let_time_pass(acme)
    assert rows(admin) == []
    id = pick("two")
    (row,) = rows(admin)
    assert (row["title"], row["status"]["name"]) == (REGRET, "picked")
    assert (row["proposal"].document.pk, row["proposal"].picked_by) == (returns, 2)

    acme.post(f"messages/{acme.messages(id, 'ai')[-1]['id']}/wrong")
    work(acme)
    assert listed(admin) == [(REGRET, 3)] and not rows(admin)[0]["proposal"].picked_by
    admin.post(f"{first_gap(admin)}link/", {"document": returns})
    assert acme.get(f"documents/{returns}")["questions"] == [REGRET]


@pytest.mark.parametrize(
    ("reply", "gaps"),
    [
        ("não é nenhuma dessas opções", [REGRET]),
        (PARKING, [PARKING, REGRET]),
        (None, [REGRET]),
    ],
)
def test_an_offer_that_is_declined_or_ignored_is_a_miss(acme, offer, deciding, reply, gaps):
    deciding(offer, acme.ask, REGRET)
    work(acme)
    assert listed(acme.browser()) == []
    if reply:
        deciding(NO_ANSWER, acme.ask, reply)
        work(acme)
    let_time_pass(acme)
    assert sorted(listed(acme.browser())) == [(title, 1) for title in gaps]
    with acme.scope():
        assert Question.objects.count() == len(gaps)


def test_an_offer_passes_only_the_case_that_expects_one_and_closes_no_gap(acme, offer, deciding):
    admin, gap = a_gap(acme)
    admin.post(f"{gap}link/", {"document": offer.choices[0].document_id})
    deciding(offer, work, acme)
    assert page_of(admin, gap)["fault"] == f"It offered choices: {RETURNS[0]}; {DELIVERY[0]}"
    deciding(offer, acme.ask, REGRET, "two")
    with acme.scope():
        run = Run.objects.latest("id")
    assert Form(admin, f"{CASES}add/?run={run.pk}").send().status_code == 302
    admin.post(f"{CASES}run/")
    deciding(offer, work, acme)
    with acme.scope():
        assert list(Case.objects.order_by("id").values_list("passed", flat=True)) == [False, True]


def test_the_playground_lets_an_admin_pick(acme, offer, deciding, monkeypatch):
    admin, read = acme.browser(), []
    page = deciding(
        offer, lambda: Form(admin, "/admin/playground/", ".playground form").send(text=REGRET)
    )
    assert f"2. {DELIVERY[0]}</button>" in page.text
    monkeypatch.setattr(loop, "decide", lambda work, _: read.extend(work.chat.turns) or NO_ANSWER)
    Form(admin, page, "form.choices").send(text="2")
    assert [choice.label for choice in read[1].choices] == [RETURNS[0], DELIVERY[0]]
    assert (read[0].text, read[2].text) == (REGRET, "2")


def test_a_case_fails_while_its_wrong_answer_repeats(acme):
    acme.learn(*DELIVERY, external_id="d")
    answer = acme.messages(acme.ask("Qual o prazo de entrega?"), "ai")[0]
    acme.post(f"messages/{answer['id']}/wrong")
    admin = acme.browser()
    with acme.scope():
        run = Run.objects.get()
    assert Form(admin, f"{CASES}add/?run={run.pk}").send().status_code == 302
    for text, passes in [
        (f"{DELIVERY[1]} Entregamos de moto.", False),
        (DELIVERY[1].replace("5", "15"), True),
    ]:
        acme.learn(DELIVERY[0], text, external_id="d")
        admin.post(f"{CASES}run/")
        work(acme)
        with acme.scope():
            assert Case.objects.get().passed is passes


def test_a_gap_reopens_whenever_its_article_cannot_be_quoted(acme):
    acme.post("sites", slug="north")
    admin, gap = a_gap(acme, site="default")
    publish(admin, gap)
    work(acme)
    article = f"documents/{acme.get('documents')['results'][0]['id']}"
    for change in [{"published": False}, {"classification": "internal"}, {"site": "north"}]:
        acme.patch(article, **change)
        assert (len(rows(admin)), rows(admin, "closed")) == (1, [])
        acme.patch(article, published=True, classification="public", site=None)
        assert rows(admin) == []
    acme.ok("DELETE", article)
    assert page_of(admin, gap)["fault"] == "Its article was deleted."
    publish(admin, gap)
    work(acme)
    with acme.scope():
        assert rows(admin) == [] and Case.objects.get().passed


def test_paraphrases_share_a_gap_and_a_closed_one_takes_no_neighbour(acme, deciding):
    admin, gap = a_gap(acme)
    publish(admin, gap)
    work(acme)
    for contact, text in enumerate(
        [
            "Vocês têm vale presente?",
            "Quanto custa o frete?",
            "qto fica o frete?",
            "Qual a potência da fritadeira de 8 litros?",
            "Qual a potência da fritadeira de 12 litros?",
        ]
    ):
        deciding(NO_ANSWER, acme.ask, text, str(contact))
    work(acme)
    assert [customers for _title, customers in listed(admin)] == [2, 1, 1, 1]
    assert listed(admin, "closed") == [(WRAPPING[0], 0)]


def test_questions_and_proposals_outlive_a_change_of_embedder(acme, gemini, deciding):
    returns, delivery = acme.learn(*RETURNS, questions=[REGRET]), acme.learn(*DELIVERY)
    deciding(NO_ANSWER, acme.ask, "Fazem entrega de moto no interior?")
    work(acme)
    call_command("reindex", "acme", model="gemini:gemini-embedding-2", verbosity=0)
    assert cited(acme, acme.ask(REGRET, "two")) == [returns]
    assert rows(acme.browser())[0]["proposal"].document.pk == delivery
