import html
import re
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from tests.inbox.chat.visitor import Visitor
from tests.inbox.pages import HTMX, ids, listed, member_behind, press, set_fields


def views(client):
    found = re.findall(
        r'saved-view" href="/inbox/\?(.*?)" title="(.*?)"', client.get("/inbox/").text
    )
    return {name: html.unescape(query) for query, name in found}


def keep(client, query, name, **fields):
    return client.post(f"/inbox/views/?{query}", {"name": name, **fields}, headers=HTMX).status_code


def test_filters_by_operator_channel_and_day(acme, admin):
    acme.configure(chat_enabled=True, time_zone="America/Sao_Paulo")
    old, yesterdays, chat = acme.say("a", "a"), acme.say("b", "b"), Visitor().say()
    press(admin, yesterdays, "take-over")
    set_fields(acme, old, last_message_at=datetime(2020, 3, 11, 2, 59, tzinfo=UTC))
    set_fields(acme, yesterdays, last_message_at=timezone.now() - timedelta(days=1))
    me = member_behind(acme, admin).pk
    for query, wanted in {
        "channel=chat": [chat],
        "period=today": [chat],
        "period=yesterday&channel=api": [yesterdays],
        "period=7d": [chat, yesterdays],
        "since=2020-03-10&until=2020-03-10": [old],
        "since=2020-03-11": [chat, yesterdays],
        "since=9999-12-31&until=0001-01-01": [chat, yesterdays, old],
    }.items():
        assert listed(admin, query) == wanted, query
        assert [each["id"] for each in acme.get(f"conversations?{query}")["results"]] == wanted
    assert listed(admin, f"assignee={me}") == [yesterdays]
    assert len(listed(admin, "since=2020-13-01&channel=fax&period=days&assignee=x")) == 3


def test_a_view_is_its_owners_unless_an_admin_shares_it(acme, admin):
    acme.post("sites", slug="north")
    bia = acme.browser("operator", sites=["north"])
    assert keep(bia, "channel=chat&q=529.982.247-25", "Chat") == 204
    assert keep(bia, "view=resolved&period=7d", "chat") == 204
    assert keep(bia, "channel=chat", "Ours", is_shared="on") == 403
    assert keep(bia, "channel=chat", " ") == 400
    assert keep(admin, "site=default", "Default", is_shared="on") == 204
    made = acme.post(
        "saved-views", name="Urgent", filters={"priority": "urgent", "since": "2020-01-02"}
    )
    urgent = "priority=urgent&since=2020-01-02&view=open"
    assert views(bia) == {"chat": "period=7d&view=resolved", "Urgent": urgent}
    assert list(views(admin)) == [each["name"] for each in acme.get("saved-views")["results"][::-1]]
    assert acme.get(f"saved-views/{made['id']}")["filters"]["since"] == "2020-01-02"
    assert "<title>Urgent" in bia.get(f"/inbox/?{urgent}").text

    own, shared = ids("saved-view", bia.get("/inbox/"))
    for client, view, status in [(admin, own, 404), (bia, shared, 403), (bia, own, 204)]:
        assert client.post(f"/inbox/views/{view}/delete/", headers=HTMX).status_code == status
    assert list(views(bia)) == ["Urgent"]
    for filters in [{"team_id": 999}, {"q": "ana"}, 3, {"period": "7d", "since": "2020-01-01"}]:
        body = {"filters": filters}
        assert acme.request("PATCH", f"saved-views/{shared}", body).status_code == 400


def test_marking_as_unread_is_ones_own(acme, admin):
    id, bia = {acme.say("um"), acme.say("dois")}.pop(), acme.browser("operator")
    for client in admin, bia:
        press(client, id, "read", through=2**62)
    assert [press(admin, id, "unread").status_code for _ in range(2)] == [204, 204]
    assert 'class="unread-count">1<' in admin.get("/inbox/").text
    assert "unread-count" not in bia.get("/inbox/").text


def test_a_cpf_or_a_cnpj_is_found_however_either_side_wrote_it(acme, rival, admin):
    for spellings in [
        ["529.982.247-25", "52998224725", "529982247-25", "529 982 247 25"],
        ["11.222.333/0001-81", "11222333000181", "11222333/0001-81"],
    ]:
        rival.say(spellings[0])
        acme.say(spellings[0][:-1] + "0", "another")
        wanted = [acme.say(f"{'bla ' * 50}doc:{each}.", f"c{each}") for each in spellings]
        wanted += [
            acme.say("oi", {"external_id": f"a{each}", "attributes": {"cpf": each}})
            for each in spellings[:2]
        ]
        wanted += [acme.say("oi", each) for each in spellings[:2]]
        for typed in spellings:
            page = admin.get("/inbox/updates/", {"q": typed})
            assert ids("row", page) == wanted[::-1], typed
            assert all(f"doc:{each}" in page.text for each in spellings)
            assert len(listed(admin, f"q=bla {typed}")) == len(spellings)
        assert (
            len(
                re.findall(
                    r'href="/inbox/contacts/\d+/"', admin.get("/inbox/contacts/", {"q": typed}).text
                )
            )
            == 4
        )
    assert listed(admin, "q=cpf") == []
