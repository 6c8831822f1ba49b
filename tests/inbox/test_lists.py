import re

import pytest

from inbox.lists import search, selection
from inbox.lists.queues import QUEUES
from inbox.models import Priority
from tests.inbox.pages import counts, hand_off, ids, label, listed, member_behind, press, set_fields


def test_people_are_needed_by_priority_and_then_by_longest_wait(acme, admin):
    first, second, answered = (hand_off(acme, name) for name in ("ana", "bia", "edu"))
    urgent = hand_off(acme, "caio", priority=Priority.URGENT)
    acme.say("oi", "dani")
    press(admin, answered, "send", text="Olá")
    page = admin.get("/inbox/?view=needs-person")
    assert ids("row", page) == [urgent, first, second]
    assert counts(page) == {"open": 5, "needs-person": 3, "mine": 1, "unassigned": 3, "ai": 1}
    assert "<title>(3) Needs a person" in page.text


def test_mine_puts_those_waiting_on_us_first(acme, admin):
    waiting, answered, theirs = (hand_off(acme, name) for name in ("ana", "bia", "caio"))
    press(admin, waiting, "take-over")
    press(admin, answered, "send", text="Olá")
    press(acme.browser("operator"), theirs, "take-over")
    page = admin.get("/inbox/?view=mine").text
    marks = ["Waiting on us", f'"row-{waiting}"', "Waiting on the customer", f'"row-{answered}"']
    assert sorted(marks, key=page.index) == marks and f'"row-{theirs}"' not in page


@pytest.mark.parametrize("view", ["open", "needs-person", "mine"])
def test_cursors_visit_every_row_once_even_on_a_tie(acme, admin, view):
    every = [hand_off(acme, f"c{n}", priority=Priority.values[n % 2 + 1]) for n in range(7)]
    moment = acme.conversation(every[0])["created_at"]
    for id in every:
        press(admin, id, "take-over")
        is_answered = view == "mine" and id % 2
        set_fields(acme, id, last_message_at=moment, waiting_since=None if is_answered else moment)
    seen, cursor = [], ""
    while cursor or not seen:
        page = admin.get(f"/inbox/updates/?view={view}&rows=2&cursor={cursor}")
        seen += ids("row", page)
        cursor = re.search(r'data-cursor="(.*?)"', page.text)[1]
    assert seen == listed(admin, f"view={view}") and sorted(seen) == every


def test_changed_rows_come_back_only_if_they_are_in_the_list(acme, admin):
    handed_off, with_ai, _other = hand_off(acme, "ana"), acme.say("oi", "bia"), hand_off(acme, "c")
    page = admin.get(f"/inbox/updates/?view=needs-person&ids={handed_off},{with_ai}")
    assert ids("row", page) == [handed_off]


def test_filters_narrow_the_rows_and_the_counts(acme, admin):
    acme.post("sites", slug="outlet")
    vip = label(acme, "VIP")
    labelled, urgent = acme.say("oi", "ana"), acme.say("oi", "bia", priority="urgent")
    outlet = acme.say("oi", "caio", site="outlet", priority="urgent")
    press(admin, labelled, "label", add=vip)
    assert listed(admin, f"label={vip}") == [labelled]
    assert listed(admin, "priority=urgent") == [outlet, urgent]
    assert listed(admin, "priority=urgent&site=outlet") == [outlet]
    assert counts(admin.get("/inbox/?site=outlet")) == {"open": 1, "ai": 1}
    found = acme.get("conversations?label=vip&view=ai&site=default")["results"]
    assert [each["id"] for each in found] == [labelled]


def test_counting_stops_at_its_limit(acme, admin, monkeypatch):
    monkeypatch.setattr(selection, "COUNT_LIMIT", 2)
    for name in ("ana", "bia", "caio"):
        acme.say("oi", name)
    assert acme.get("conversations/counts")["ai"] == 2
    with acme.scope():
        member = member_behind(acme, admin)
        exact = {queue.slug: n for queue in QUEUES if (n := queue.conversations(member).count())}
    assert exact == {"open": 3, "ai": 3}


def test_each_operator_has_their_own_unread_count(acme, admin):
    def unread(client):
        return re.findall(r'class="unread-count">(\d+)', client.get("/inbox/").text)

    colleague = acme.browser("operator")
    (id,) = {acme.say(text) for text in ("um", "dois", "três")}
    first, second, _third = (message["id"] for message in acme.messages(id))
    for through in (second, first):  # a late request does not move the mark back
        press(admin, id, "read", through=through)
    assert (unread(admin), unread(colleague)) == (["1"], ["3"])
    press(admin, id, "read", through=2**62)
    assert unread(admin) == []
    acme.say("quatro")
    assert unread(admin) == ["1"]


def test_search_finds_people_and_words_however_they_are_spelled(acme, rival, admin):
    contact = {"name": "João Conceição", "email": "jc@example.com", "phone": "+55 (88) 98888-7777"}
    id = acme.say("Quero a DEVOLUÇÃO do pedido PED-4711.", {"external_id": "crm-9", **contact})
    other = acme.say("devolucao e\u0301 gra\u0301tis?", "bia")
    rival.say("devolução", {"external_id": "crm-9", **contact})
    press(admin, other, "send", text="cliente antiga", private="true")
    press(admin, id, "resolve")
    expected = {
        **dict.fromkeys(["devolução", "DEVOLUCAO", "devol"], (other, id)),
        **dict.fromkeys(["joao", "conceicao JOÃO", "jc@example.com", "crm-9", f"#{id}"], (id,)),
        **dict.fromkeys(["7777", "98888-7777", "88988887777", "+5588988887777"], (id,)),
        **dict.fromkeys(["ped-4711", "4711", "pedido devolução"], (id,)),
        **dict.fromkeys(["grátis", "antiga"], (other,)),
        **dict.fromkeys(["pedido grátis", "resolved", "'&|!:*\\", "%", "😀"], ()),
    }
    for words, found in expected.items():
        assert tuple(ids("row", admin.get("/inbox/", {"q": words}))) == found, words


def test_a_search_pages_through_every_match_wherever_in_the_list_it_lies(acme, monkeypatch):
    monkeypatch.setattr(search, "HEAD_LENGTH", 3)
    acme.post("sites", slug="outlet")
    texts = ["boleto", "oi", "oi", "oi", "boleto", "oi", "boleto", "boleto", "boleto"]
    said = [(acme.say(text, f"c{n}"), text) for n, text in enumerate(texts)]
    named = acme.say("oi", {"external_id": "named", "name": "Zé Boleto"})
    acme.say("boleto", "unseen", site="outlet")
    operator, found, cursor = acme.browser("operator", sites=["default"]), [], ""
    for _page in range(3):
        page = operator.get(f"/inbox/updates/?q=boleto&rows=2&cursor={cursor}")
        found += ids("row", page)
        cursor = re.search(r'data-cursor="(.*?)"', page.text)[1]
    assert found == [named, *(id for id, text in said[::-1] if text == "boleto")]
    assert cursor == ""


def test_a_search_result_shows_the_words_that_matched(acme, admin):
    acme.say("palavra " * 40 + "o código é Ômega-3")
    acme.say("obrigada")
    assert re.search(r">…[^<]{,40}Ômega-3</bdi>", admin.get("/inbox/?q=omega").text)


def test_a_client_key_cannot_search_or_see_how_the_team_sorts(acme):
    id = acme.say("oi")
    label(acme, "Difícil")
    acme.patch(
        f"conversations/{id}",
        labels=["difícil"],
        assignee_id=acme.get("members")["results"][0]["id"],
    )
    client = acme.with_key("client")
    assert [client.conversation(id)[name] for name in ("labels", "assignee")] == [[], None]
    for query in ("q=oi", "label=Difícil", "view=ai", "assignee_id=1"):
        assert client.request("GET", f"conversations?{query}").status_code == 403
    assert len(acme.get("conversations?q=OI")["results"]) == 1


@pytest.mark.parametrize("stored", ["+5521987654321", "552187654321", "(21) 98765-4321"])
def test_search_finds_a_phone_however_either_is_written(acme, admin, stored):
    id = acme.say("oi", {"external_id": "a", "phone": stored})
    acme.say("oi", {"external_id": "b", "phone": "+5511987654321"})
    pasted = "\u202a+55 21 98765\u20114321\u202c", "0xx21 98765-4321", "wa.me/5521987654321"
    for words in (
        *pasted,
        "(21) 98765-4321",
        "+55 21 98765-4321",
        "21 8765-4321",
        "021 98765 4321",
    ):
        assert ids("row", admin.get("/inbox/", {"q": words})) == [id], words


def test_search_puts_the_numbered_conversation_first_and_knows_the_name_shown(acme, admin):
    id = acme.say("oi")
    word, order = acme.say(f"quero {id} caixas", "bia"), acme.say(f"pedido #{id}", "cris")
    contact = acme.conversation(id)["contact"]["id"]
    expected = {f"#{id}": [id, order], f"{id}": [id, order, word]}
    expected |= {f"Customer {contact}": [id], f"cliente {contact}": [id]}
    for words, found in expected.items():
        assert ids("row", admin.get("/inbox/", {"q": words})) == found, words
