"""Reports, against figures that are worked out here in plain Python from what was seeded."""

import csv
import html
import io
import json
import random
import re
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from statistics import mean, median
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest
from django.test import Client

from inbox.models import Contact, Conversation, Label, Labelling, Message
from tenants.models import Site, Team, User
from tests.inbox.pages import hand_off, ids, press, set_fields
from tests.tenants.people import hire, logged_in

# Its clocks go forward on 9 March 2025, inside the period.
ZONE = ZoneInfo("America/New_York")
FIRST, LAST = date(2025, 3, 3), date(2025, 3, 16)
DAYS, PAGE_DAYS = f"from={FIRST}&to={LAST}", f"since={FIRST}&until={LAST}"
REPORTS = ["operators", "teams", "labels", "channels"]
CHANNELS = {"api": "API", "chat": "Web chat", "email": "E-mail"}
FORMULA = '=1+1;@a,"<b>ç'
FIGURES = {
    "conversations": len,
    "resolved": len,
    "first_response_seconds": median,
    "resolution_seconds": median,
    "rating": mean,
    "sla_met": mean,
}


@pytest.fixture
def seeded(acme, rival):
    """What is true of each of 200 conversations. Some lie on the very edges of the period."""
    acme.configure(language="en", time_zone=ZONE.key)
    User.objects.update(time_zone="Asia/Tokyo")
    acme.post("sites", slug="outlet")
    rival.say("oi")
    people = [hire(acme, name) for name in ("bia", "caio", "dora")]
    chance, own = random.Random(18), {"organization": acme.organization}
    start, end = datetime(2025, 3, 3, 5, tzinfo=UTC), datetime(2025, 3, 17, 4, tzinfo=UTC)
    edges = [edge - timedelta(microseconds=early) for edge in (start, end) for early in (0, 1)]
    others = [start + timedelta(minutes=chance.randint(-900, 21_000)) for _each in range(196)]
    with acme.scope():
        teams = [Team.objects.create(**own, name=name) for name in ("Sales", "Billing")]
        labels = [Label.objects.create(**own, name=name) for name in ("VIP", FORMULA, "Unused")]
        sites, facts = list(Site.objects.order_by("id")), []
        for at in [*edges, *others]:
            fact = SimpleNamespace(
                at=at,
                site=chance.choice(sites),
                channel=chance.choice([*CHANNELS, *CHANNELS, *(["imported"] * (at in others))]),
                has_asked=at in edges or chance.random() < 0.9,
                now=chance.choice([*people, None, None]),
                before=chance.choice([*people, None]),
                team=chance.choice([*teams, None]),
                labels=chance.sample(labels[:2], chance.randint(0, 2)),
                responder=chance.choice(["ai", "operator", ""]),
                response_ms=chance.randint(0, 900_000),
                handoff_ms=chance.choice([None, chance.randint(0, 900_000)]),
                seconds=chance.choice([None, chance.randint(1, 400_000)]),
                rating=chance.choice([None, None, 1, 3, 4, 5]),
                target=chance.choice([None, "met", "met", "missed"]),
            )
            fact.id = _store(fact, own, is_archived=chance.random() < 0.1)
            facts.append(fact)
    return facts


def _store(fact, own, is_archived):
    conversation = Conversation.objects.create(
        **own,
        site=fact.site,
        contact=Contact.objects.create(**own),
        channel=fact.channel,
        created_at=fact.at,
        last_message_at=fact.at,
        last_asked_at=fact.at if fact.has_asked else None,
        archived_at=fact.at if is_archived else None,
        assignee=fact.now,
        last_assignee=fact.before,
        team=fact.team,
        first_responder=fact.responder,
        first_response_ms=fact.response_ms if fact.responder else None,
        handoff_response_ms=fact.handoff_ms,
        status="resolved" if fact.seconds else "open",
        resolved_at=fact.seconds and fact.at + timedelta(seconds=fact.seconds),
        rating=fact.rating,
        sla_applied=fact.target is not None,
        sla_missed=fact.target == "missed",
    )
    for label in fact.labels:
        Labelling.objects.create(**own, conversation=conversation, label=label)
    return conversation.pk


def counted(facts, site=None):
    return [
        fact
        for fact in facts
        if FIRST <= fact.at.astimezone(ZONE).date() <= LAST
        and fact.has_asked
        and fact.channel != "imported"
        and site in (None, fact.site.slug)
    ]


def grouped(facts, by):
    groups = {}
    for fact in facts:
        owners = {
            "operators": [fact.now or fact.before],
            "teams": [fact.team],
            "labels": fact.labels,
            "channels": [fact.channel],
        }
        for owner in filter(None, owners[by]):
            groups.setdefault(str(owner), []).append(fact)
    return groups


def values(facts, figure, by):
    """What each conversation adds to a figure, by its id."""

    def value(fact):
        wait = fact.response_ms if fact.responder else None
        if by in ("operators", "teams") and fact.responder != "operator":
            wait = fact.handoff_ms
        return {
            "conversations": 1,
            "resolved": fact.seconds,
            "first_response_seconds": wait and wait / 1000,
            "resolution_seconds": fact.seconds,
            "rating": fact.rating,
            "sla_met": fact.target and int(fact.target == "met"),
        }[figure]

    return {fact.id: value(fact) for fact in facts if value(fact) is not None}


def expected(facts, by):
    found = {name: list(values(facts, name, by).values()) for name in FIGURES}
    return {
        name: pytest.approx(sum_up(found[name]), abs=0.001)
        if found[name] or sum_up is len
        else None
        for name, sum_up in FIGURES.items()
    }


def as_csv(tenant, path):
    headers = {"Authorization": f"Bearer {tenant.key}", "Accept": "text/csv"}
    return Client().get(f"/api/v1/{path}", headers=headers)


def links_in(markup):
    found = re.findall(r'href="(/admin/reports/conversations/[^"]+)">([^<]+)', markup)
    return [(html.unescape(url), text) for url, text in found]


def listed(browser, url):
    page = browser.get(url)
    older = re.search(r'id="older" href="([^"]+)"', page.text)
    rest = listed(browser, url.partition("?")[0] + html.unescape(older[1])) if older else []
    return ids("row", page) + rest


def test_every_figure_equals_the_one_worked_out_here(acme, rival, seeded):
    idle = {"operators": ["Admin"], "labels": ["Unused"]}
    outlet = acme.with_key("admin", sites=["outlet"])
    for by in REPORTS:
        for key, site in [(acme, None), (outlet, "outlet")]:
            groups = grouped(counted(seeded, site), by)
            results = key.get(f"reports/{by}?{DAYS}")["results"]
            names = [row["name"] for row in results]
            has_idle = site is None or by == "labels"
            assert sorted(names) == sorted([*groups, *(idle.get(by, []) if has_idle else [])])
            for row in results:
                figures = {name: row[name] for name in FIGURES}
                assert figures == expected(groups.get(row["name"], []), by), (by, row["name"])
            table = csv.DictReader(io.StringIO(as_csv(key, f"reports/{by}?{DAYS}").text))
            for line, row in zip(table, results, strict=True):
                assert line["name"] == row["name"].replace("=1+1;@", "'=1+1;'@")
                assert all(json.loads(line[name] or "null") == row[name] for name in FIGURES)
        assert not any(row["conversations"] for row in rival.get(f"reports/{by}?{DAYS}")["results"])

    exactly = "from=2025-03-03T05:00:00Z&to=2025-03-17T00:00:00"
    assert acme.get(f"reports/teams?{exactly}") == acme.get(f"reports/teams?{DAYS}")
    always = acme.get("reports/channels?from=0001-01-01&to=9999-12-31T23:59:59-11:00")["results"]
    asked = [fact for fact in seeded if fact.has_asked and fact.channel != "imported"]
    assert sum(row["conversations"] for row in always) == len(asked)
    assert acme.get("reports/channels?from=&to=") == {"results": []}


def test_each_figure_on_the_page_opens_exactly_its_conversations(acme, seeded):
    browser, facts = acme.browser("admin", sites=["outlet"]), counted(seeded, "outlet")
    for by in REPORTS:
        page = browser.get(f"/admin/reports/?by={by}&{PAGE_DAYS}").text
        table = re.search(r'id="figures".*?<tbody>(.*?)</tbody>', page, re.DOTALL)[1]
        groups = {CHANNELS.get(name, name): group for name, group in grouped(facts, by).items()}
        groups["All conversations"] = facts
        rows = re.findall(r'<th scope="row">([^<]*)</th>(.*?)</tr>', table)
        shown = {html.unescape(name): links_in(cells) for name, cells in rows}
        assert set(groups) <= set(shown)
        # Every row is made alike, so one row of each report is followed, and the totals once.
        for name in [next(iter(shown)), *["All conversations"] * (by == "teams")]:
            assert shown[name][0][1] == str(len(groups[name]))
            for figure, (url, _text) in zip(FIGURES, shown[name], strict=True):
                wanted = sorted(values(groups[name], figure, by), reverse=True)
                assert listed(browser, url) == wanted, (by, name, figure)

    def hour_of(fact):
        return fact.at.astimezone(ZONE).isoweekday(), fact.at.astimezone(ZONE).hour

    cells = {
        tuple(map(int, re.search(r"weekday=(\d)&hour=(\d+)", url).groups())): (url, int(count))
        for url, count in links_in(page.partition('id="hours"')[2])
    }
    assert {hour: count for hour, (_url, count) in cells.items()} == Counter(map(hour_of, facts))
    for hour in (min(cells), min(cells, key=lambda each: each[1])):
        assert set(listed(browser, cells[hour][0])) == {f.id for f in facts if hour_of(f) == hour}

    by_day = json.loads(html.unescape(re.findall(r'data-value="([^"]+)"', page)[1]))["datasets"]
    days = Counter((fact.at.astimezone(ZONE).day, bool(fact.seconds)) for fact in facts)
    assert [each["data"] for each in by_day] == [
        [days[day, is_resolved] for day in range(3, 17)] for is_resolved in (True, False)
    ]
    download = browser.get(f"/admin/reports/?by=labels&{PAGE_DAYS}&format=csv")
    outlet = acme.with_key("admin", sites=["outlet"])
    assert download.text == "\ufeff" + as_csv(outlet, f"reports/labels?{DAYS}").text


def test_an_operator_keeps_the_credit_and_is_timed_from_the_handoff(acme):
    bia, caio = hire(acme, "bia"), hire(acme, "caio")
    browser = logged_in("bia")
    handed_back, reopened, transferred = (hand_off(acme, name) for name in ("ana", "edu", "ivo"))
    an_hour_ago = datetime.now(UTC) - timedelta(hours=1)
    for id in (handed_back, reopened, transferred):
        set_fields(acme, id, first_responder="ai", first_response_ms=7, handed_off_at=an_hour_ago)
        press(browser, id, "take-over")
        acme.post(f"conversations/{id}/messages", text="Uma nota", private=True)
        for text in ("Olá!", "Mais algo?"):
            acme.post(f"conversations/{id}/messages", text=text)
    acme.post(f"conversations/{handed_back}/hand-back")
    acme.post(f"conversations/{reopened}/resolve")
    acme.say("mais uma coisa", "edu")
    acme.patch(f"conversations/{transferred}", assignee_id=caio.pk)

    rows = {row["id"]: row for row in acme.get("reports/operators")["results"]}
    assert [rows[member.pk]["conversations"] for member in (bia, caio)] == [2, 1]
    with acme.scope():
        replied_at = Message.objects.get(conversation=transferred, text="Olá!").created_at
    wait = (replied_at - an_hour_ago).total_seconds()
    assert rows[caio.pk]["first_response_seconds"] == pytest.approx(wait, abs=0.002)
    assert acme.get("reports/channels")["results"][0]["first_response_seconds"] == 0.007


def test_a_bad_period_or_list_is_refused_clearly(acme, rival):
    acme.configure(language="en")
    for query, field in [
        ("from=yesterday", "from"),
        ("to=2025-02-30", "to"),
        ("from=%00", "from"),
        ("from=2025-03-02&to=2025-03-01", "to"),
    ]:
        refusal = as_csv(acme, f"reports/teams?{query}")
        assert (refusal.status_code, refusal.json()["error"]["field"]) == (400, field)
    browser = acme.browser()
    for query, words in [
        ("since=2025-03-02&until=2025-03-01&format=csv", "must end after"),
        ("since=2025-03-02", "Give both"),
        ("since=x&until=%00", "valid date"),
        ("since=0001-01-01&until=9999-12-31&by=%00", "Busiest hours"),
    ]:
        assert words in browser.get(f"/admin/reports/?{query}").text
    for query, status in [
        ("figure=secret", 400),
        ("figure=rating&key=api", 400),
        ("figure=rating&weekday=8&hour=0", 400),
        (f"figure=rating&key={hire(rival, 'bia').pk}", 404),
    ]:
        assert browser.get(f"/admin/reports/conversations/?{query}").status_code == status
