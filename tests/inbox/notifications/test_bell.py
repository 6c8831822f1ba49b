"""Who is told of what, in the inbox."""

import html
import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from inbox.models import Notification
from inbox.notifications import tasks
from tenants.models import Member
from tests.inbox.pages import HTMX, press
from tests.tenants.people import events


def test_assignments_and_bursts_are_told_once_and_never_to_who_acted(office, acme):
    id = acme.say("Hello")
    with CaptureQueriesContext(connection) as queries:
        acme.say("Anyone?")
    assert not [query for query in queries if "notification" in query["sql"]]

    press(office.at["bia"], id, "take-over")
    assert office.bell("bia") == []
    press(office.at["bia"], id, "assign", assignee=office.ids["ana"])
    for text in ("one", "two", "three"):
        acme.say(text)
    assert office.bell("ana") == ["The customer wrote", "Bia assigned it to you"]
    assert office.bell("bia") == []

    office.look_at("ana", id)
    acme.say("From last year", sent_at="2020-01-01T00:00:00Z")
    assert office.bell("ana") == []
    acme.say("four")
    listed = acme.get(f"members/{office.ids['ana']}/notifications")["results"]
    seen = [(each["occasion"], each["by_id"], bool(each["seen_at"])) for each in listed]
    assert seen == [("replied", None, False), ("assigned", office.ids["bia"], True)]

    other = office.assign("ana", "other")  # after her list was drawn
    see_all = {"through": listed[0]["id"]}
    office.at["bia"].post("/inbox/notifications/seen/", see_all, headers=HTMX)
    assert len(office.bell("ana")) == 2
    office.at["ana"].post("/inbox/notifications/seen/", see_all, headers=HTMX)
    assert office.bell("ana") == ["It was assigned to you"]
    acme.patch(f"conversations/{other}", assignee_id=office.ids["bia"])
    assert (office.bell("ana"), office.bell("bia")) == ([], ["It was assigned to you"])


def test_a_miss_tells_the_assignee_and_the_team_once_or_else_the_admins(office, acme):
    office.employ("caio")
    office.at["admin"] = acme.browser()
    acme.post("slas", name="Usual", first_response_seconds=60)
    office.hand_off("nobody's")
    team = office.team("Support", "ana", "bia", routing="manual")
    id = office.hand_off("the team's")
    acme.patch(f"conversations/{id}", team_id=team, assignee_id=office.ids["ana"])
    office.look_at("ana", id)
    for _sweep in range(2):
        office.let_pass(minutes=2)
    for login in ("ana", "bia", "admin"):
        (sentence,) = office.bell(login)
        assert sentence.startswith("A response target was missed: First")
    assert office.bell("caio") == []


def test_a_handoff_is_told_to_its_team_while_nobody_has_it(office, acme):
    for login in ("ana", "bia"):
        office.choose(login, handed_off=["inbox", "push"])
    team = office.team("Support", "ana", routing="manual", is_default=True)
    id = office.hand_off("first")
    assert (len(office.bell("ana")), office.bell("bia")) == (1, [])
    alert = office.at["ana"].get("/inbox/notifications/alert/").json()["alert"]
    assert office.at["ana"].get(alert["url"]).url == f"/inbox/{id}/"
    acme.post(f"conversations/{id}/resolve")
    assert office.bell("ana") == []
    acme.patch(f"teams/{team}", routing="balanced")
    office.hand_off("second")
    assert office.bell("ana") == ["It was assigned to you"]


def test_mentions_find_one_colleague_who_can_open_the_conversation(office, acme):
    acme.post("sites", slug="north")
    office.employ("lima", "Ana Lima")
    office.employ("joao", "João  D’Ávila")
    office.employ("far", "Bia Norte", sites=["north"])
    office.employ("twin1", "Zé Silva")
    office.employ("twin2", "Ze Silva")
    id = acme.say("Hello")

    def told_by(text, author=None):
        if author:
            press(office.at[author], id, "send", text=text, private="true")
        else:
            office.note(id, text)
        with acme.scope():
            emails = list(Notification.objects.values_list("member__user__email", flat=True))
            Notification.objects.all().delete()
        return sorted(email.partition("@")[0] for email in emails)

    for text, told in {
        "@Ana Souza, see (@ana lima). @ANA SOUZA!": ["ana", "lima"],
        "@joao d'avila\n@Bia.": ["bia", "joao"],
        "@João pode ver?": ["joao"],
        "@Ana, or @Zé Silva": [],
        "@twin2@example.com": ["twin2"],
        "@Bia Norte": [],
        "bia@example.com x@bia x@bia.com https://a.example/@bia @bia.com @Biazinha @": [],
    }.items():
        assert told_by(text) == told, text
    assert told_by("@Ana Souza and @Ana", author="ana") == ["lima"]
    assert "Mentions Ana Lima<" in office.at["ana"].get(f"/inbox/{id}/").text
    acme.say("@Bia")
    acme.post(f"conversations/{id}/messages", text="@Bia")
    assert told_by("Neither of those is a note") == []

    def offered(typed, login="ana"):
        page = office.at[login].get(f"/inbox/{id}/mentionable/", {"typed": typed})
        return [html.unescape(each) for each in re.findall(r'data-text="(.*?)"', page.text)]

    assert (offered("an"), offered("bi"), offered("Bia ")) == (["@Ana Lima "], ["@Bia "], [])
    assert offered("", "far") == []
    assert offered("d'av") == ["@João D’Ávila "]
    picked = [told_by(text) for typed in ("jo", "silva") for text in offered(typed)]
    assert sorted(picked) == [["joao"], ["twin1"], ["twin2"]]


def test_rights_are_those_of_now_and_rows_go_with_their_conversation(office, acme, rival):
    id = acme.say("A secret", {"external_id": "x", "name": "Carla"})
    office.note(id, "@Bia and @Ana Souza")
    assert office.bell("bia") == ["You were mentioned in a note"]
    office.change("bia", teams_only=True)
    assert office.bell("bia") == []
    assert office.at["bia"].get("/inbox/notifications/alert/").json() == {"alert": None}
    assert acme.get(f"members/{office.ids['bia']}/notifications")["results"] == []
    assert press(office.at["bia"], id, "notifications/seen").status_code == 404
    assert rival.browser().get("/inbox/notifications/of/acme/").status_code == 404
    acme.post("sites", slug="north")
    narrow = acme.with_key("admin", sites=["north"])
    assert narrow.request("GET", f"members/{office.ids['ana']}/notifications").status_code == 403

    with acme.scope():
        Member.objects.filter(id=office.ids["ana"]).update(is_active=False)
    office.note(id, "@Ana Souza")
    assert office.count(Notification) == 2
    contact = acme.conversation(id)["contact"]["id"]
    assert b"notification" not in b"".join(acme.request("GET", f"contacts/{contact}/export"))
    acme.ok("DELETE", f"contacts/{contact}")
    assert office.count(Notification) == 0

    office.change("bia", teams_only=False)
    office.assign("bia", "old")
    for days, left in [(29, 1), (2, 0)]:
        office.age(days=days)
        tasks.prune()
        assert office.count(Notification) == left


def test_choices_are_changed_on_their_page_and_in_the_api(office, acme):
    ana, path = office.at["ana"], f"members/{office.ids['ana']}/notification-choices"
    page = ana.get("/inbox/notifications/choices/").text
    assert "no mail server" in page
    form = dict.fromkeys(re.findall(r'name="(\w+-\w+)"[^>]* checked', page), "on")
    form["_shown"] = html.unescape(re.search(r'name="_shown" value="(.*?)"', page)[1])
    office.choose("ana", mentioned=["email", "inbox", "email"])  # while the page is open
    del form["assigned-inbox"]
    for _click in range(2):
        assert ana.post("/inbox/notifications/choices/", form).status_code == 302
    choices = acme.get(path)
    assert (choices["assigned"], choices["mentioned"]) == (["push"], ["inbox", "email"])
    trail = events(acme, "member.notifications_changed")
    assert [(each.actor_kind, *each.data["changes"]) for each in trail] == [
        ("key", "mentioned"),
        ("user", "assigned"),
    ]
    assert acme.request("PATCH", path, {"replied": ["pigeon"]}).status_code == 400
    office.assign("ana")
    assert office.bell("ana") == []
    assert (
        ana.get("/inbox/notifications/alert/").json()["alert"]["body"] == "It was assigned to you"
    )
