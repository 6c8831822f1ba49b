"""What a page is told over its socket must be what a request of its own would have got."""

import asyncio
import json
import re
from contextlib import AsyncExitStack
from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import lxml.html
import pytest
from asgiref.testing import ApplicationCommunicator
from django.contrib.sessions.models import Session
from django.db.backends.utils import CursorWrapper
from django.utils import timezone
from django.utils.html import escape

from inbox.models import ChannelAccount, HandoffReason
from inbox.models.channel import Breakage
from inbox.notifications import bell
from inbox.redraws import batches
from tenants.models import Member, Membership, Organization, Site, User
from tests.api import eventually
from tests.inbox.pages import counts, hand_off, label, member_behind, press, set_fields


class Sockets:
    """The product's own ASGI application, on an event loop that runs only while a test waits."""

    def __init__(self, runner):
        self.run, self.held = runner.run, AsyncExitStack()
        self.application = import_module("config.asgi").application  # which checks the database

    def open(self, browser):
        return self.run(self._open(f"sessionid={browser.session.session_key}"))

    def ask(self, *asks):
        """Each is a socket and what it asks. They all ask at once."""
        return self.run(self._ask_all(asks))

    async def _open(self, cookie):
        scope = {
            "type": "websocket",
            "path": "/ws/inbox/",
            "headers": [(b"cookie", cookie.encode())],
        }
        socket = ApplicationCommunicator(self.application, scope)
        await socket.send_input({"type": "websocket.connect"})
        assert (await socket.receive_output(30))["type"] == "websocket.accept"
        self.held.push_async_callback(self._close, socket)
        return socket

    async def _close(self, socket):
        await socket.send_input({"type": "websocket.disconnect", "code": 1000})
        await socket.wait(30)

    async def _ask_all(self, asks):
        for socket, said in asks:
            text = json.dumps({"ask": 1, "for": "rows", "query": "", **said})
            await socket.send_input({"type": "websocket.receive", "text": text})
        return [await self._answer(socket) for socket, _said in asks]

    async def _answer(self, socket):
        while True:
            frame = await socket.receive_output(30)
            said = json.loads(frame.get("text", "{}"))
            if said.pop("answer", None):
                return said


@pytest.fixture
def sockets(database):
    with asyncio.Runner() as runner:
        sockets = Sockets(runner)
        yield sockets
        runner.run(sockets.held.aclose())


def rows_in(html):
    return sorted(re.findall(r'<li id="item-.*?</li>', html, re.DOTALL))


def as_on_the_page(answer):
    link_end = f'?{escape(answer["query"])}" data-go'
    return rows_in(answer["html"].replace('?" data-go', link_end))


def region(id, html):
    return lxml.html.tostring(lxml.html.fromstring(html).get_element_by_id(id), with_tail=False)


def change(tenant, browser, **fields):
    """Straight in the database, as if the event that tells the sockets had been lost."""
    with tenant.scope():
        Member.objects.filter(id=member_behind(tenant, browser).pk).update(**fields)


@pytest.fixture
def office(acme):
    """Conversations of two sites and a team, and operators who each see them in their own way."""
    acme.post("sites", slug="outlet", name="Outlet")
    ids = [hand_off(acme, "ana"), acme.say("oi", "bia"), acme.say("boleto", "caio", site="outlet")]
    ids += [hand_off(acme, name, HandoffReason.AI_ERROR) for name in ("duda", "edu")]
    acme.say("e o boleto?", "ana")
    admin, english, outlet, sales, nowhere = people = [
        acme.browser(),
        acme.browser("operator"),
        acme.browser("operator", sites=["outlet"]),
        acme.browser("operator"),
        acme.browser("operator"),
    ]
    User.objects.filter(id=member_behind(acme, english).user_id).update(language="en")
    User.objects.filter(id=member_behind(acme, sales).user_id).update(time_zone="Asia/Tokyo")
    team = acme.post("teams", name="Vendas", member_ids=[member_behind(acme, sales).pk])["id"]
    change(acme, sales, teams_only=True)
    change(acme, nowhere, site_ids=[])
    set_fields(acme, ids[1], team_id=team)
    acme.patch(f"conversations/{ids[0]}", assignee_id=member_behind(acme, english).pk)
    press(admin, ids[0], "read", through=acme.messages(ids[0])[0]["id"])
    press(outlet, ids[2], "read", through=acme.messages(ids[2])[0]["id"])
    vip = label(acme, "VIP")
    acme.patch(f"conversations/{ids[2]}", labels=["VIP"])
    queries = ["", "view=mine", "view=needs-person&period=today", f"label={vip}", "q=boleto"]
    return SimpleNamespace(ids=ids, people=people, queries=queries, team=team)


def test_each_page_gets_the_rows_that_it_would_have_fetched(acme, rival, office, sockets):
    ids, people = [*office.ids, rival.say("oi")], [*office.people, rival.browser()]
    pages = [(each, query, sockets.open(each)) for each in people for query in office.queries]
    answers = sockets.ask(*((socket, {"query": query, "ids": ids}) for _, query, socket in pages))
    for (browser, query, _socket), answer in zip(pages, answers, strict=True):
        fetched = browser.get(f"/inbox/updates/?{query}&ids={','.join(map(str, ids))}")
        assert as_on_the_page(answer) == rows_in(fetched.text)
    unfiltered = answers[:: len(office.queries)]
    assert [len(as_on_the_page(each)) for each in unfiltered] == [5, 5, 1, 1, 0, 1]


def test_each_page_gets_its_own_counts_bell_and_warnings(acme, office, sockets, monkeypatch):
    monkeypatch.setattr(bell, "COUNT_LIMIT", 2)  # which the admin's bell reaches
    with acme.scope():
        ChannelAccount.objects.create(
            organization=acme.organization,
            site=Site.objects.get(slug="outlet"),
            kind="whatsapp",
            breakage=Breakage.values[0],
        )
    pages = [(each, q, sockets.open(each)) for each in office.people for q in office.queries[::3]]
    answers = sockets.ask(*((socket, {"for": "counts", "query": q}) for _, q, socket in pages))
    for (browser, query, _socket), answer in zip(pages, answers, strict=True):
        fetched = browser.get(f"/inbox/updates/?{query}")
        assert {slug: n for slug, (n, _text) in answer["counts"].items() if n} == counts(fetched)
        assert f'data-waiting="{answer["waiting"]}"' in fetched.text
        assert answer["is_empty"] == ('id="no-conversations"' in fetched.text)
        for id in ("unseen-count", "outage"):
            assert region(id, answer["html"]) == region(id, fetched.text)
    for words in ("data-has-more", 'class="outage"', 'class="broken-channel"'):
        assert {words in answer["html"] for answer in answers} == {True, False}


def test_beside_a_saved_view_the_other_lists_stay_whole(acme, sockets):
    acme.say("oi")
    socket, asked = sockets.open(acme.browser()), {"for": "counts", "query": "priority=urgent"}
    assert sockets.ask((socket, asked))[0]["counts"]["open"] == [0, "0"]
    assert sockets.ask((socket, asked | {"is_saved": True}))[0]["counts"]["open"] == [1, "1"]


def test_more_pages_make_no_more_queries(acme, sockets, monkeypatch):
    asked = {"ids": [acme.say("oi")]}
    crowd = [sockets.open(acme.browser("operator")) for _ in range(6)]
    sockets.ask(*((socket, {"viewing": None, **asked}) for socket in crowd))  # all have connected
    made, execute = [], CursorWrapper.execute
    monkeypatch.setattr(CursorWrapper, "execute", lambda *a: made.append(a[1]) or execute(*a))
    monkeypatch.setattr(batches, "GATHER_SECONDS", 0.2)
    sockets.ask((crowd[0], asked))
    for_one = len(made)
    answers = sockets.ask(*((socket, asked) for socket in crowd))
    assert [len(as_on_the_page(answer)) for answer in answers] == [1] * 6
    assert len(made) == 2 * for_one
    assert sockets.ask((crowd[0], {"for": "counts"}))[0]["refresh_ms"] == 6 * 1500


LOSSES = {
    "deactivated": lambda member: Member.objects.filter(id=member.pk).update(is_active=False),
    "limited to no site": lambda member: Member.objects.filter(id=member.pk).update(site_ids=[]),
    "out of the team": lambda member: Membership.objects.filter(member=member).delete(),
    "logged out": lambda member: Session.objects.latest("expire_date").delete(),
    "expired": lambda member: Session.objects.filter(
        pk=Session.objects.latest("expire_date").pk
    ).update(expire_date=timezone.now()),
    "new password": lambda member: User.objects.filter(id=member.user_id).update(password="new"),
    "owes a code": lambda member: User.objects.filter(id=member.user_id).update(totp_secret="x"),
    "owes a factor": lambda member: Organization.objects.update(require_second_factor=True),
}


@pytest.mark.parametrize("lose", LOSSES.values(), ids=LOSSES)
def test_rights_that_were_lost_a_moment_ago_count_with_no_event(acme, sockets, lose):
    id, browser = acme.say("segredo"), acme.browser("operator")
    member = member_behind(acme, browser)
    set_fields(acme, id, team_id=acme.post("teams", name="Vendas", member_ids=[member.pk])["id"])
    change(acme, browser, teams_only=True)
    for_rows, for_counts = sockets.open(browser), sockets.open(browser)
    asks = (for_rows, {"ids": [id]}), (for_counts, {"for": "counts"})
    assert "segredo" in sockets.ask(*asks)[0]["html"]
    with acme.scope():
        lose(member)
    assert sockets.ask(*asks) == [{}, {}]
    assert sockets.run(for_rows.receive_output(30))["type"] == "websocket.close"


def test_a_harmless_change_costs_one_request_and_is_then_followed(acme, sockets):
    asked, browser = {"ids": [acme.say("oi")]}, acme.browser()
    socket = sockets.open(browser)
    User.objects.update(language="pt-br")
    assert sockets.ask((socket, asked)) == [{}]
    assert "não lida" in eventually(lambda: sockets.ask((socket, asked))[0])["html"]
    User.objects.update(language="en")
    assert "unread</span>" in eventually(lambda: sockets.ask((socket, asked))[0])["html"]


def test_todays_list_moves_on_at_midnight(acme, sockets, monkeypatch):
    asked, socket = {"query": "period=today", "ids": [acme.say("oi")]}, sockets.open(acme.browser())
    assert sockets.ask((socket, asked))[0]["html"]
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    assert sockets.ask((socket, asked))[0]["html"] == ""


def test_nonsense_gets_a_bare_answer_and_spoils_nobody_elses(acme, sockets):
    id, browser = acme.say("oi"), acme.browser()
    odd, good = sockets.open(browser), sockets.open(browser)
    refused = [{"for": []}, {"query": 1}, {"query": "&" * 2000}, {"ids": "1"}, {"ids": ["1'"]}]
    refused += [{"ids": [2**63]}, {"ids": [True]}, {"ids": [1] * 101}]
    for said in refused:
        answers = sockets.ask((odd, said), (good, {"ids": [id]}))
        assert answers[0] == {} and as_on_the_page(answers[1])
    for query in ["site=%27;%25s%00\\", "q=%27;%25s\ud800", "since=0001-01-01&until=0001-01-01"]:
        answers = sockets.ask((odd, {"query": query, "ids": [id]}), (good, {"ids": [id]}))
        assert answers[0]["html"] == "" and as_on_the_page(answers[1])
