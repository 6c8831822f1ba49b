import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from inbox.actions import state
from inbox.models import Author, Conversation, Draft, HandoffReason, SavedReply
from inbox.models.message import MAX_TEXT_LENGTH
from inbox.templatetags.inbox_format import markdown
from tenants.models import Site
from tests.api import DELIVERY
from tests.inbox.pages import HTMX, counts, hand_off, ids, press

READS = ["", "updates/", "older/?before=99999999", "saved-replies/"]
WRITES = ["send/", "send-draft/", "take-over/", "hand-back/", "resolve/", "reopen/"]
WRITES += ["assign/", "snooze/", "priority/", "label/", "block/", "unblock/", "read/", "suggest/"]
FIELDS = {
    "text": "x",
    "draft_id": 1,
    "assignee": 0,
    "choice": "hour",
    "priority": "low",
    "through": 1,
}
QUESTION = "qual o prazo de entrega?"


def drafted(tenant):
    tenant.configure(agent_mode="draft")
    tenant.learn(*DELIVERY)
    id = tenant.ask(QUESTION)
    with tenant.scope():
        return id, Draft.objects.get(conversation_id=id)


def test_every_page_needs_a_login(acme):
    id = acme.say("oi")
    for url in ["/inbox/", "/inbox/updates/", *(f"/inbox/{id}/{path}" for path in READS)]:
        assert Client().get(url).url.startswith("/login/")
    for url in ["/inbox/hand-back-failed/", *(f"/inbox/{id}/{path}" for path in WRITES)]:
        assert Client().post(url, {"text": "oi"}).url.startswith("/login/")


def test_a_wrong_password_is_told_and_the_right_one_opens_the_inbox(acme):
    wrong = Client().post("/login/", {"username": acme.admin.email, "password": "no"})
    right = Client().post("/login/", {"username": acme.admin.email, "password": acme.password})
    assert "do not match" in wrong.text
    assert right.url == "/inbox/"


@pytest.mark.parametrize("outsider", ["organization", "site"])
def test_a_conversation_out_of_reach_does_not_exist(acme, rival, outsider):
    id = hand_off(acme, "ana", HandoffReason.AI_ERROR)
    hand_off(acme, "bia", HandoffReason.AI_ERROR)
    with acme.scope():
        Site.objects.create(organization=acme.organization, slug="outlet", name="Outlet")
    client = acme.browser("operator", sites=["outlet"]) if outsider == "site" else rival.browser()

    for path in READS:
        assert client.get(f"/inbox/{id}/{path}").status_code == 404
    for path in WRITES:
        assert client.post(f"/inbox/{id}/{path}", FIELDS).status_code == 404
    for url in [
        "/inbox/",
        "/inbox/updates/?view=needs-person",
        "/inbox/?q=socorro",
        f"/inbox/?q={id}",
        "/inbox/?q=ana",
        f"/inbox/updates/?ids={id}",
    ]:
        page = client.get(url)
        assert (ids("row", page), counts(page)) == ([], {})
        assert "hand-back-failed" not in page.text and "data-handoff" not in page.text
    client.post("/inbox/hand-back-failed/")
    client.post("/inbox/bulk/resolve/", {"ids": [id]})
    assert acme.conversation(id).items() >= {"owner": "human", "status": "open"}.items()


def test_an_empty_inbox_offers_the_next_steps_that_the_member_may_take(acme, admin):
    page = admin.get("/inbox/").text
    assert "No conversations yet" in page
    assert "/admin/retrieval/document/" in page and "/api/docs/" in page
    assert 'href="/admin/' not in acme.browser("operator").get("/inbox/").text


def test_the_number_of_queries_does_not_grow(acme, admin):
    def queries_after_replying_to(*contacts):
        for contact in contacts:
            id = acme.say("oi", contact)
            admin.post(f"/inbox/{id}/send/", {"text": "olá"})
        with CaptureQueriesContext(connection) as queries:
            admin.get(f"/inbox/{id}/")
        return len(queries)

    assert queries_after_replying_to("ana") == queries_after_replying_to("bia", "caio", "ana")


def test_a_long_thread_is_read_in_pages(acme, admin):
    id = acme.say("oi")
    with acme.scope():
        conversation = Conversation.objects.get(id=id)
        for number in range(104):
            state.add_message(conversation, Author.CUSTOMER, str(number))
    every = sorted(message["id"] for message in acme.messages(id))

    assert ids("message", admin.get(f"/inbox/{id}/")) == every[5:]
    assert ids("message", admin.get(f"/inbox/{id}/older/?before={every[5]}")) == every[:5]
    assert ids("message", admin.get(f"/inbox/{id}/updates/?after={every[-3]}")) == every[-2:]
    assert "data-has-newer" in admin.get(f"/inbox/{id}/updates/?after=0").text


@pytest.mark.parametrize(
    "value", ["", "-1", "x", "²", "%00", "9" * 5000, "0,1", f"0,{'9' * 18},1", "7,1,1"]
)
def test_nonsense_in_the_address_is_ignored(acme, admin, value):
    id = acme.say("oi")
    for path in ("", "updates/", "older/"):
        names = [
            "view",
            "rows",
            "after",
            "before",
            "cursor",
            "ids",
            "q",
            "site",
            "label",
            "priority",
        ]
        query = "&".join(f"{name}={value}" for name in names)
        assert admin.get(f"/inbox/{id}/{path}?{query}").status_code == 200


def test_a_customers_words_are_never_markup(acme, admin):
    hostile = "<script>alert(1)</script> **bold**"
    id = acme.say(hostile, {"external_id": "x", "name": hostile})
    page = admin.get(f"/inbox/{id}/").text
    assert "&lt;script&gt;alert(1)&lt;/script&gt; **bold**" in page
    assert "<script>alert" not in page and "<strong>bold" not in page


def test_markdown_has_no_html_images_or_script_links():
    html = markdown("**hi** <b onclick=x> ![a](https://example.com/a.png) [b](javascript:alert(1))")
    assert "<strong>hi</strong>" in html
    assert not re.search(r'<b |<img|href="javascript', html)


def test_a_reply_takes_over(acme, admin):
    id = acme.say("oi")
    response = admin.post(f"/inbox/{id}/send/?view=ai", {"text": "olá\x00\r\nAna"})
    assert response.url == f"/inbox/{id}/?view=ai"
    assert [message["text"] for message in acme.messages(id, "operator")] == ["olá\nAna"]
    assert acme.conversation(id)["owner"] == "human"


def test_a_note_does_not_take_over(acme, admin):
    id = acme.say("oi")
    admin.post(f"/inbox/{id}/send/", {"text": "cliente antiga", "private": "true"})
    assert [message["private"] for message in acme.messages(id, "operator")] == [True]
    assert acme.conversation(id)["owner"] == "ai"


def test_a_double_send_makes_one_message(acme, admin):
    id = acme.say("oi")
    for _ in range(2):
        sent = admin.post(f"/inbox/{id}/send/", {"text": "olá", "external_id": "a1"}, headers=HTMX)
        assert sent.status_code == 204
    assert len(acme.messages(id, "operator")) == 1


@pytest.mark.parametrize(
    ("text", "reason"),
    [(" \x00 ", "Write something"), ("x" * (MAX_TEXT_LENGTH + 1), str(MAX_TEXT_LENGTH))],
    ids=["empty", "too long"],
)
def test_unfit_text_is_refused_with_a_reason(acme, admin, text, reason):
    id = acme.say("oi")
    response = admin.post(f"/inbox/{id}/send/", {"text": text}, headers=HTMX)
    assert response.status_code == 400 and reason in response.text
    assert acme.messages(id, "operator") == []


def test_the_buttons_move_a_conversation_between_lists(acme, admin):
    id = acme.say("oi")
    moves = {
        "take-over": {"open": 1, "needs-person": 1, "mine": 1},
        "hand-back": {"open": 1, "ai": 1},
        "resolve": {"resolved": 1},
        "reopen": {"open": 1, "ai": 1},
    }
    for button, expected in moves.items():
        assert counts(admin.post(f"/inbox/{id}/{button}/", follow=True)) == expected


@pytest.mark.parametrize("mode", ["auto", "draft"])
def test_sources_are_shown_only_to_those_who_may_read_them(acme, admin, mode):
    acme.configure(agent_mode=mode, agent_classifications=["public", "internal"])
    acme.learn(*DELIVERY, classification="internal")
    id = acme.ask(QUESTION)
    assert f"<cite>{DELIVERY[0]}</cite>" in admin.get(f"/inbox/{id}/").text
    assert "<cite>" not in acme.browser("operator").get(f"/inbox/{id}/").text


@pytest.mark.parametrize(("addition", "author"), [("", "ai"), (" Abraço!", "operator")])
def test_a_draft_is_sent_as_it_is_or_edited(acme, admin, addition, author):
    id, draft = drafted(acme)
    assert f'name="draft_id" value="{draft.pk}"' in admin.get(f"/inbox/{id}/").text
    admin.post(f"/inbox/{id}/send-draft/", {"draft_id": draft.pk, "text": draft.text + addition})
    assert [message["text"] for message in acme.messages(id, author)] == [draft.text + addition]


@pytest.mark.parametrize("edit", [{}, {"text": "São 5 dias."}])
def test_sending_a_draft_again_gives_the_first_message(acme, admin, edit):
    id, draft = drafted(acme)
    path, body = f"conversations/{id}/send-draft", {"draft_id": draft.pk, **edit}
    first = acme.request("POST", path, body)
    newer = acme.conversation(acme.ask(QUESTION))["draft"]

    again = acme.request("POST", path, body)
    from_the_page = press(admin, id, "send-draft", **{"text": draft.text, **body})

    assert (first.status_code, again.status_code, from_the_page.status_code) == (201, 200, 204)
    assert again.json() == first.json()
    assert len(acme.messages(id, "ai") + acme.messages(id, "operator")) == 1
    assert acme.conversation(id)["draft"] == newer


def test_other_words_or_another_conversation_are_no_repeat_of_a_sent_draft(acme):
    id, draft = drafted(acme)
    acme.post(f"conversations/{id}/send-draft", draft_id=draft.pk, text="Mine.")

    for where, text in [(id, "Theirs."), (id, None), (acme.say("oi", "bia"), "Mine.")]:
        body = {"draft_id": draft.pk, "text": text}
        refusal = acme.request("POST", f"conversations/{where}/send-draft", body)
        assert (refusal.status_code, refusal.json()["error"]["code"]) == (409, "stale_draft")


def test_a_stale_draft_is_refused_and_its_edit_kept(acme, admin):
    id, draft = drafted(acme)
    acme.say("e para o interior?")
    page = admin.post(f"/inbox/{id}/send-draft/", {"draft_id": draft.pk, "text": "My edit"})
    assert page.status_code == 409
    assert "That draft is out of date: it was sent" in page.text
    assert ">My edit</textarea>" in page.text


def test_one_failure_is_an_alert_in_its_thread(acme, admin):
    page = admin.get(f"/inbox/{hand_off(acme, 'ana', HandoffReason.AI_ERROR)}/").text
    assert 'class="handoff failed" role="alert"' in page and "About ana" in page
    assert "The AI is failing" not in page


def test_two_failures_raise_one_banner_that_hands_them_back(acme, admin):
    for contact in ("ana", "bia"):
        hand_off(acme, contact, HandoffReason.AI_ERROR)
    assert admin.get("/inbox/").text.count("The AI is failing") == 1
    page = admin.post("/inbox/hand-back-failed/", follow=True)
    assert "The AI is failing" not in page.text
    assert counts(page) == {"open": 2, "ai": 2}


def test_pages_allow_no_inline_script(acme, admin):
    for url in ["/login/", "/inbox/", f"/inbox/{acme.say('oi')}/"]:
        policy = admin.get(url).headers["Content-Security-Policy"]
        assert "default-src 'self'" in policy and "unsafe" not in policy


def test_a_saved_reply_gets_the_name_as_plain_text(acme, admin):
    with acme.scope():
        for shortcut, text in [("olá", "Oi, {first_name}! É {name}?"), ("fim", "Ola e adeus")]:
            SavedReply.objects.create(organization=acme.organization, shortcut=shortcut, text=text)

    def offered(name, typed):
        id = acme.say("oi", {"external_id": f"x{name}", "name": name})
        page = admin.get(f"/inbox/{id}/saved-replies/?typed={typed}").text
        return re.findall(r'data-text="(.*?)"', page)

    assert offered("Ana Lima", "OLA") == ["Oi, Ana! É Ana Lima?", "Ola e adeus"]
    assert offered("", "oi") == ["Oi! É?"]
    assert "<a" not in markdown(offered("[Ana](https://example.com)", "oi")[0])


def test_a_source_opens_at_its_passage(acme, rival, admin):
    acme.configure(agent_classifications=["internal"])
    document = acme.learn(*DELIVERY, classification="internal", external_id="d")
    id = acme.ask(QUESTION)
    url = re.search(r'href="(/inbox/sources/\d+/)#passage"', admin.get(f"/inbox/{id}/").text)[1]
    assert f'<mark id="passage">{DELIVERY[1]}</mark>' in admin.get(url).text
    for outsider in (acme.browser("operator"), rival.browser()):
        assert outsider.get(url).status_code == 404

    acme.learn(DELIVERY[0], "Entregamos em 2 dias.", classification="internal", external_id="d")
    assert "as it was cited" in admin.get(url).text
    acme.ok("DELETE", f"documents/{document}")
    assert admin.get(url).status_code == 404
