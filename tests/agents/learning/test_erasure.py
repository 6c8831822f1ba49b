from django.utils import timezone

from agents.models import Gap
from agents.replies import loop
from inbox.models import Conversation
from tests.agents.learning.loop import (
    WRAPPING,
    WRAPPING_REPLY,
    first_gap,
    hand_off,
    listed,
    page_of,
    publish,
    work,
)
from tests.dump import tables_holding

PLANTED = "zxqplanted"
MARKED_QUESTION = f"Vocês fazem embrulho para presente {PLANTED}?"


def erase(tenant, id):
    with tenant.scope():
        Conversation.objects.filter(id=id).delete()


def filled_gap(tenant):
    id = hand_off(tenant, MARKED_QUESTION, reply=f"{WRAPPING_REPLY} {PLANTED}")
    hand_off(tenant, WRAPPING[0], "two")
    work(tenant)
    admin = tenant.browser()
    publish(admin, first_gap(admin), title=WRAPPING[0], text=WRAPPING_REPLY)
    return admin, id


def test_a_persons_words_go_with_their_conversation(acme):
    admin, id = filled_gap(acme)
    work(acme)
    admin.post("/admin/agents/case/run/")
    work(acme)
    holders = {"agents_question", "agents_case", "agents_run", "ai_interactions"}
    assert holders <= tables_holding(PLANTED)
    erase(acme, id)
    assert tables_holding(PLANTED) == set()
    assert listed(admin, "closed") == [(WRAPPING[0], 0)]


def test_an_erasure_during_the_test_leaves_nothing_and_another_question_is_tested(
    acme, monkeypatch
):
    admin, id = filled_gap(acme)
    decide = loop.decide
    monkeypatch.setattr(loop, "decide", lambda *given: erase(acme, id) or decide(*given))
    work(acme)
    assert tables_holding(PLANTED) == set() and listed(admin) == [(WRAPPING[0], 1)]
    work(acme)
    assert listed(admin) == []


def test_archived_conversations_drop_out_at_once_and_an_empty_gap_disappears(acme):
    first = hand_off(acme, reply=WRAPPING_REPLY)
    second = hand_off(acme, WRAPPING[1], "two")
    work(acme)
    admin = acme.browser()
    gap = first_gap(admin)
    with acme.scope():
        Conversation.objects.filter(id=first).update(archived_at=timezone.now())
    assert listed(admin) == [(WRAPPING[1], 1)]
    assert page_of(admin, gap)["form"].initial["text"] == ""
    erase(acme, second)
    assert listed(admin) == [] and admin.get(f"{gap}change/").status_code == 404

    erase(acme, first)
    hand_off(acme, contact="three")
    work(acme)
    with acme.scope():
        assert Gap.objects.count() == 1
