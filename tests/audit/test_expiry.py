from datetime import timedelta

import pytest
from django.utils import timezone

from audit import expiry
from audit.models import Event
from tests.tenants.people import events


def plant(tenant, *ages):
    with tenant.scope():
        for days in ages:
            Event.objects.create(
                organization=tenant.organization,
                action="old",
                target_id=days,
                created_at=timezone.now() - timedelta(days=days),
            )


def ages(tenant):
    return [event.target_id for event in events(tenant, "old")]


def test_only_this_tenants_old_events_expire(acme, rival, monkeypatch):
    monkeypatch.setattr(expiry, "BATCH_SIZE", 2)
    plant(acme, 729, 731, 800, 900), plant(rival, 900)
    assert expiry.expire_events() == 0
    with acme.scope():
        assert expiry.expire_events() == 3
    assert (ages(acme), ages(rival)) == ([729], [900])
    assert [event.data["count"] for event in events(acme, "audit.expired")] == [2, 1]


@pytest.mark.parametrize("days", [0, -5, None])
def test_no_setting_gets_under_the_floor(acme, settings, days):
    settings.AUDIT_RETENTION_DAYS = days
    plant(acme, 179, 181)
    with acme.scope():
        expiry.expire_events()
    assert ages(acme) == [179]
