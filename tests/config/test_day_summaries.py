"""The dashboard's figures are the same with summaries of past days as without."""

import re
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agents.models import Run
from config.admin.dashboard.tasks import sum_up_days
from inbox.models import Conversation, DaySummary, LateChange
from inbox.privacy.retention import sweep_all
from tenants.models import User
from tests.cast import at_once
from tests.config.test_dashboard import section
from tests.inbox.pages import member_behind, set_fields

TILES = ["started", "ai-alone", "ai-response", "team-response", "rating", "errors", "cost"]


def ago(days, hours=0):
    return timezone.now() - timedelta(days=days, hours=hours)


def figures(browser, period="12m"):
    page = browser.get(f"/admin/?period={period}").text
    return [section(page, id) for id in TILES], re.findall(r'data-value="(.*?)"', page)


def from_the_rows(tenant, browser, period="12m"):
    with tenant.scope(), transaction.atomic():
        DaySummary.objects.all().delete()
        found = figures(browser, period)
        transaction.set_rollback(True)
    return found


def add_run(tenant, id, at, **fields):
    spent = {"input_tokens": 1000, "output_tokens": 200, "cost_usd": "0.15", "started_at": at}
    with tenant.scope():
        return Run.objects.create(
            organization=tenant.organization, conversation_id=id, **spent | fields
        ).pk


@pytest.fixture
def past(acme, rival):
    """Conversations at all hours of the last week, on two sites."""
    acme.configure(language="en", time_zone="America/Sao_Paulo")
    acme.post("sites", slug="outlet")
    ids = [acme.say("oi", f"c{n}", site="default" if n % 3 else "outlet") for n in range(8)]
    for n, id in enumerate(ids):
        set_fields(
            acme,
            id,
            created_at=ago(7, -19 * n),
            status="resolved" if n % 4 else "open",
            first_responder="ai" if n % 2 else "operator",
            first_response_ms=1000 * (n + 1) ** 2,
            team_took_part=n % 2 == 0,
            rating=n % 6 or None,
        )
        add_run(acme, id, ago(7, -19 * n), outcome="replied" if n else "failed")
    add_run(acme, None, ago(5), cost_usd=None)
    set_fields(rival, rival.say("oi"), created_at=ago(4))
    sum_up_days()
    return ids


def test_summaries_change_no_figure_whatever_the_sites_and_the_time_zone(acme, past):
    admin, outlet, abroad = (acme.browser("admin", sites=s) for s in (None, ["outlet"], None))
    User.objects.filter(id=member_behind(acme, abroad).user_id).update(time_zone="Asia/Kolkata")
    for browser, period in [(admin, "12m"), (admin, "7d"), (outlet, "12m"), (abroad, "30d")]:
        assert figures(browser, period) == from_the_rows(acme, browser, period)
    started, _alone, by_ai, by_team, rating, _errors, cost = figures(admin)[0]
    assert "Conversations 8 " in started and "US$ 1.20 Tokens: 10,800" in cost
    assert "26.0 s" in by_ai and "17.0 s" in by_team
    assert "2.7 Out of 5. Ratings given: 6" in rating


def test_a_summed_day_is_not_read_again(acme, past):
    set_fields(acme, past[0], rating=5)
    with acme.scope():
        LateChange.objects.all().delete()
    assert figures(acme.browser()) != from_the_rows(acme, acme.browser())


def test_a_late_change_shows_at_once_and_is_then_summed_up(acme, past):
    admin = acme.browser()

    def change_run(**fields):
        with acme.scope():
            Run.objects.filter(conversation=past[2]).update(**fields)

    def expire():
        set_fields(acme, past[3], archived_at=ago(4000), last_message_at=ago(5000))
        list(sweep_all())

    for change in [
        lambda: acme.post(f"conversations/{past[0]}/resolve"),
        lambda: acme.ok("DELETE", f"contacts/{acme.conversation(past[1])['contact']['id']}"),
        lambda: change_run(cost_usd=7),
        lambda: add_run(acme, past[2], ago(4)),
        expire,
    ]:
        before = figures(admin)
        change()
        exact = from_the_rows(acme, admin)
        assert before != figures(admin) == exact
        sum_up_days()
        assert figures(admin) == exact
    with acme.scope():
        assert not LateChange.objects.filter(moment__lt=ago(3)).exists()


def test_a_change_that_commits_after_its_day_was_summed_is_not_lost(acme, past):
    set_fields(acme, past[0], rating=1)  # so that the day is summed again
    with acme.scope(), transaction.atomic():
        Conversation.objects.filter(id=past[0]).update(rating=5)
        at_once(sum_up_days)
    assert figures(acme.browser()) == from_the_rows(acme, acme.browser())


def test_a_new_time_zone_replaces_the_summaries(acme, past):
    acme.configure(time_zone="Asia/Tokyo")
    sum_up_days()
    with acme.scope():
        assert {each.start.hour for each in DaySummary.objects.all()} == {15}
    assert figures(acme.browser()) == from_the_rows(acme, acme.browser())


def test_a_message_in_an_old_conversation_leaves_its_day_alone(acme, past):
    with acme.scope():
        before = LateChange.objects.count()
        assert acme.say("oi de novo", "c4") == past[4]
        assert LateChange.objects.count() == before


def test_the_triggers_watch_every_column_that_is_summed(acme, past):
    set_fields(acme, past[0], rating=1)
    with CaptureQueriesContext(connection) as queries:
        sum_up_days()
    summing = " ".join(each["sql"] for each in queries if "GROUP BY" in each["sql"])
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT tgrelid::regclass::text, pg_get_triggerdef(oid) FROM pg_trigger "
            "WHERE tgname = 'late_update'"
        )
        triggers = dict(cursor.fetchall())
    for table in ("inbox_conversation", "agents_run"):
        read = set(re.findall(rf'"{table}"\."(\w+)"', summing))
        assert read - set(re.findall(r"old\.(\w+)", triggers[table])) == {"id", "organization_id"}
