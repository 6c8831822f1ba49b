from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from inbox import signals
from inbox.routing import tasks
from tenants.models import Organization
from tenants.opening_hours import after_open_time
from tests.cast import at_once
from tests.forms import Form
from tests.inbox.outbox.worker import run_outbox
from tests.inbox.pages import label, listed

OFFICE = {"time_zone": "America/Sao_Paulo", "opening_time": time(9), "closing_time": time(18)}
LUNCH = {"break_start": time(12), "break_end": time(13)}
NIGHT = {"opening_time": time(22), "closing_time": time(6)}
SUNDAY_NIGHT = {"time_zone": "America/New_York", "weekday_hours": {"sun": [["00:00", "04:00"]]}}


@pytest.mark.parametrize(
    ("hours", "start", "length", "due"),  # 1 March 2027 is a Monday
    [
        (LUNCH, "03-01T11:30", 1, "03-01T13:30"),
        (LUNCH, "03-01T12:30", 5, "03-01T18:00"),
        (LUNCH | {"holidays": [date(2027, 3, 8)]}, "03-05T17:00", 5, "03-09T14:00"),
        (
            {"weekday_hours": {"sat": [["09:00", "11:00"]], "mon": []}},
            "03-05T17:00",
            4,
            "03-09T10:00",
        ),
        (
            {"weekday_hours": {"mon": [["10:00", "13:00"], ["09:00", "11:00"]]}},
            "03-01T08:00",
            5,
            "03-02T10:00",
        ),
        (NIGHT | {"break_start": time(2), "break_end": time(3)}, "03-02T01:00", 2, "03-02T04:00"),
        (SUNDAY_NIGHT, "03-13T12:00", 4, "03-15T10:00"),  # the clocks skip an hour
        (SUNDAY_NIGHT, "11-06T12:00", 5, "11-07T04:00"),  # and repeat one
        ({"opening_time": None}, "03-06T23:00", 2, "03-07T01:00"),
    ],
)
def test_time_is_counted_in_opening_hours(hours, start, length, due):
    organization = Organization(**OFFICE | hours)
    zone = ZoneInfo(organization.time_zone)
    start, due = (datetime.fromisoformat(f"2027-{at}").replace(tzinfo=zone) for at in (start, due))
    assert after_open_time(organization, start, timedelta(hours=length)) == due


def minutes_left(tenant, id):
    """To the nearest ten, so that a slow machine makes no difference."""
    due_at = tenant.conversation(id)["sla"]["due_at"]
    left = due_at and datetime.fromisoformat(due_at) - timezone.now()
    return due_at and round(left / timedelta(minutes=1), -1)


def test_each_miss_is_told_once(acme, desk, receiver):
    times = {"first_response_seconds": 1800, "next_response_seconds": 1200}
    acme.post("slas", name="Usual", resolution_seconds=3 * 3600, **times)
    told, admin = [], acme.browser()

    def listen(kind, **rest):
        told.append(kind)

    signals.target_missed.connect(listen)
    id = acme.say("oi")
    assert acme.conversation(id)["sla"] is None
    desk.call_people(id)  # whose notice to the customer is no reply
    acme.post(f"conversations/{id}/messages", text="A note", private=True)
    assert (minutes_left(acme, id), listed(admin, "view=due-soon")) == (30, [id])

    desk.let_pass(minutes=40, sweep=False)
    at_once(tasks.sweep, tasks.sweep)
    acme.say("alô?")
    assert (minutes_left(acme, id), acme.conversation(id)["sla"]["breached"]) == (-10, True)
    assert "min late" in admin.get("/inbox/").text
    acme.post(f"conversations/{id}/messages", text="Olá")
    assert (minutes_left(acme, id), listed(admin, "view=due-soon")) == (140, [])

    for minutes in (10, 30):  # in time, then late with no sweep to see it
        acme.say("e agora?")
        desk.let_pass(minutes=minutes, sweep=False)
        acme.post(f"conversations/{id}/messages", text="Pronto")
    for _again in range(2):
        desk.let_pass(hours=2)
    acme.post(f"conversations/{id}/resolve")
    signals.target_missed.disconnect(listen)
    assert acme.conversation(id)["sla"] == {"due_at": None, "breached": True}
    assert acme.with_key("client").conversation(id)["sla"] is None

    run_outbox()
    hooks = [
        each["data"] for each in receiver.events if each["type"] == "conversation.sla_breached"
    ]
    assert (
        told
        == [each["target"] for each in hooks]
        == ["first_response", "next_response", "resolution"]
    )
    assert sum("target was missed" in line for line in desk.lines(id)) == 3
    assert minutes_left(acme, desk.hand_off("ana")) == 30  # it starts afresh


def test_deadlines_follow_labels_targets_and_hours(acme, desk):
    admin, vip = acme.browser(), label(acme, "vip")
    id = desk.hand_off("a")
    desk.let_pass(hours=9)
    page = Form(admin, "/admin/inbox/responsetarget/add/")
    assert "Write a time" in page.send(name="VIP", first_response_seconds="soon").text
    assert "Give a time" in page.send(name="VIP").text
    assert page.send(name="VIP", first_response_seconds="1h30", label=vip).url
    usual = acme.post("slas", name="Usual", first_response_seconds=4 * 3600)["id"]
    tasks.sweep()
    assert (minutes_left(acme, id), acme.conversation(id)["sla"]["breached"]) == (240, False)
    acme.patch(f"conversations/{id}", labels=["vip"])
    assert minutes_left(acme, id) == 90
    acme.patch(f"conversations/{id}", labels=[])

    today = timezone.now().date()
    settings = Form(admin, f"/admin/tenants/organization/{acme.organization.pk}/change/")
    assert "Saturday: write" in settings.send(weekday_hours_sat="mornings").text
    holidays = ",".join(str(today + timedelta(days=n)) for n in range(-2, 4))
    assert settings.send(weekday_hours_sat="9-13h30", holidays=holidays).url
    assert acme.get("settings")["weekday_hours"] == {"sat": [["09:00", "13:30"]]}
    tasks.sweep()
    due_at = datetime.fromisoformat(acme.conversation(id)["sla"]["due_at"])
    assert f"{due_at.astimezone(ZoneInfo('America/Sao_Paulo')):%w %H:%M}" == "6 13:00"
    for bad in ({"sat": [["9", "13"]]}, {"funday": []}, {"sat": "09:00"}, [], "", None):
        assert acme.request("PATCH", "settings", {"weekday_hours": bad}).status_code == 400, bad

    acme.ok("DELETE", f"slas/{usual}")
    tasks.sweep()
    assert acme.conversation(id)["sla"] == {"due_at": None, "breached": False}
