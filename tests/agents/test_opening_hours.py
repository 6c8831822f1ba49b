"""Out of hours, a handoff's notice says when people return."""

from datetime import date, datetime, time
from types import SimpleNamespace

import pytest

from inbox import notices
from tenants.models import Organization
from tenants.opening_hours import next_opening
from tests.standins.script import HttpError, Turn, handoff
from tests.standins.shop import NOTICE, ask_patiently, told

pytest_plugins = ["tests.standins.fixtures"]

OFFICE = {"time_zone": "America/Sao_Paulo", "opening_time": time(9), "closing_time": time(18)}
NIGHT = {"opening_time": time(22), "closing_time": time(6)}


# 2027-03-01 is a Monday.
@pytest.mark.parametrize(
    ("hours", "moment", "opening"),
    [
        ({}, "2027-03-01T09:00-03:00", None),
        ({}, "2027-03-01T20:59Z", None),
        ({}, "2027-03-01T11:59Z", "2027-03-01T09:00-03:00"),
        ({}, "2027-03-01T18:00-03:00", "2027-03-02T09:00-03:00"),
        ({}, "2027-03-06T12:00-03:00", "2027-03-08T09:00-03:00"),
        ({"opening_days": ["sat"]}, "2027-03-01T12:00-03:00", "2027-03-06T09:00-03:00"),
        ({"holidays": [date(2027, 3, 1)]}, "2027-03-01T12:00-03:00", "2027-03-02T09:00-03:00"),
        ({"time_zone": "Asia/Tokyo"}, "2027-03-05T23:00Z", "2027-03-08T09:00+09:00"),
        ({"time_zone": "America/New_York"}, "2027-03-13T12:00-05:00", "2027-03-15T09:00-04:00"),
        (NIGHT, "2027-03-06T05:59-03:00", None),
        (NIGHT, "2027-03-06T06:00-03:00", "2027-03-08T22:00-03:00"),
        (NIGHT, "2027-03-01T03:00-03:00", "2027-03-01T22:00-03:00"),
        ({"opening_time": None, "closing_time": None}, "2027-03-06T03:00Z", None),
    ],
)
def test_the_next_opening(hours, moment, opening):
    found = next_opening(Organization(**OFFICE | hours), datetime.fromisoformat(moment))
    assert (found and found.isoformat(timespec="minutes")) == opening


def test_every_kind_of_notice_says_when_people_return(desk, model, monkeypatch):
    clock = SimpleNamespace(now=lambda: datetime.fromisoformat("2027-03-05T21:30Z"))
    monkeypatch.setattr(notices, "timezone", clock)
    hours = {name: str(value) for name, value in OFFICE.items()}
    desk.configure(**hours, holidays=["2027-03-08"])
    model.script += [handoff(), Turn(text="Bia will help.") + handoff(), *[HttpError(500)] * 2]
    away = "Our team is away now, and is back on Tuesday, March 9 at 09:00 (Brasilia Time)."
    for contact, words in zip("abc", [NOTICE, "Bia will help.", NOTICE], strict=True):
        assert told(desk, ask_patiently(desk, contact=contact)) == [f"{words} {away}"]

    desk.configure(closing_time="19:00")
    model.script += [handoff()]
    assert told(desk, ask_patiently(desk, contact="d")) == [NOTICE]
