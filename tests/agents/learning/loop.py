"""The learning loop as its users see it, with this process doing the workers' part."""

from agents.tasks import run_queued_cases, sweep_learning
from tests.cast import run_background

GAPS = "/admin/agents/gap/"
WRAPPING = (
    "Vocês fazem embrulho para presente?",
    "Tem como embrulhar para presente?",
    "Dá para mandar embrulhado para presente?",
)
WRAPPING_REPLY = "Fazemos embrulho para presente por R$ 5. Basta marcar a opção no carrinho."
PARKING = "A loja tem estacionamento?"


def work(tenant):
    run_background()
    sweep_learning()
    run_queued_cases(tenant.organization.pk)


def hand_off(tenant, question=WRAPPING[0], contact="ana", reply="", **fields):
    id = tenant.ask(question, contact, **fields)
    assert tenant.conversation(id)["handoff"]["reason"] == "NO_ANSWER"
    if reply:
        tenant.post(f"conversations/{id}/messages", text=reply)
    return id


def rows(browser, show="open"):
    return browser.get(GAPS, {"show": show}).context["rows"]


def listed(browser, show="open"):
    return [(row["title"], row["gap"].customers) for row in rows(browser, show)]


def first_gap(browser, show="open"):
    return f"{GAPS}{rows(browser, show)[0]['gap'].pk}/"


def page_of(browser, gap):
    return browser.get(f"{gap}change/").context


def as_posted(form, **changes):
    return {name: value for name, value in form.initial.items() if value is not None} | changes


def publish(browser, gap, **changes):
    return browser.post(f"{gap}publish/", as_posted(page_of(browser, gap)["form"], **changes))


def a_gap(tenant, **fields):
    """An admin's browser, and the address of a gap that has an operator's reply."""
    hand_off(tenant, reply=WRAPPING_REPLY, **fields)
    work(tenant)
    admin = tenant.browser()
    return admin, first_gap(admin)


def cited(tenant, conversation_id):
    answers = tenant.messages(conversation_id, "ai")
    return [citation["document_id"] for answer in answers for citation in answer["citations"]]
