"""Intake writes only the columns that changed, which must leave what writing them all would."""

import uuid
from datetime import datetime, timedelta
from unittest import mock

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from audit.models import Event
from inbox.models import Contact, Conversation, Dispatch, Identity, Message, Webhook
from tenants.models import Site
from tests.cast import Tenant

pytestmark = pytest.mark.exhaustive

HOUR = timedelta(hours=1)
UNIQUE = {"reference", "request_id", "organization_id", "actor_id", "blocked_site_ids"}
POINTED_AT = {
    Site: ["site_id"],
    Contact: ["contact_id"],
    Identity: [],
    Conversation: ["conversation_id"],
    Message: ["message_id", "target_id", "asked_through", "answered_through"],
    Webhook: ["webhook_id"],
    Dispatch: [],
}

messages = st.fixed_dictionaries(
    {
        "contact": st.fixed_dictionaries(
            {"external_id": st.sampled_from(["ana", "ana", "bia"])},
            optional={
                "name": st.sampled_from(["", "Ana", "D'Ávila \\ 🙂"]),
                "phone": st.sampled_from(["+55 88 98888-7777", "?"]),
                "email": st.just("ana@example.com"),
            },
        ),
        "text": st.sampled_from(["oi", '  "%s"\n$$ \\u0000 ' * 20]),
    },
    optional={
        "external_id": st.sampled_from(["", "1", "2"]),
        "priority": st.sampled_from(["low", "high", "urgent"]),
        "site": st.sampled_from(["default", "outlet", "unknown"]),
        "sent_at": st.sampled_from([-30, -5, 5]),  # hours from now
    },
)
CHANGES = ["take-over", "hand-back", "resolve", "snooze", "block", "age", "off", "limit", "hurry"]
HELLO = {"contact": {"external_id": "ana"}, "text": "oi"}


def play(shop, steps):
    shop.post("sites", slug="outlet", name="Outlet")
    shop.configure(inbox_debounce_ms=3_000_000, inbox_debounce_urgent_ms=1_200_000)
    shop.configure(inbox_debounce_max_ms=3_600_000)
    with shop.scope():
        for sites in (None, [0]):
            place = {"organization": shop.organization, "site_ids": sites}
            Webhook.objects.create(**place, events=["message.created"], classifications=[])
    sender, id, answers = shop, 0, []
    for step in steps:
        if isinstance(step, dict):
            at = (
                {"sent_at": str(timezone.now() + step["sent_at"] * HOUR)}
                if "sent_at" in step
                else {}
            )
            response = sender.request("POST", "messages", step | at)
            id = response.json().get("conversation_id", id)
            answers.append({"status": response.status_code, **response.json()})
        elif step == "limit":
            sender = shop.with_key("client", sites=["outlet"])
        else:
            change(shop, id, step)
    with shop.scope():
        return comparable(answers)


def change(shop, id, step):
    if step == "off":
        shop.configure(agent_mode="off")
    elif step == "hurry":
        shop.configure(inbox_debounce_max_ms=600_000)
    elif step == "snooze":
        shop.request("PATCH", f"conversations/{id}", {"status": "snoozed"})
    elif step == "age":
        with shop.scope():
            resolved = Conversation.objects.filter(id=id, status="resolved")
            resolved.update(resolved_at=timezone.now() - 25 * HOUR)
    else:
        assert shop.request("POST", f"conversations/{id}/{step}", {}).status_code < 500


def comparable(answers):
    """Ids become places in their table, and times are rounded past the gap between two plays."""
    tables = [(model, model.objects.order_by("id").values()) for model in POINTED_AT]
    places = {model: {row["id"]: n for n, row in enumerate(rows)} for model, rows in tables}
    targets = {name: model for model, names in POINTED_AT.items() for name in names}

    def plain(model, name, value):
        if target := model if name == "id" else targets.get(name):
            return places.get(target, {}).get(value)
        if name == "data":
            return {inner: plain(model, inner, each) for inner, each in value.items()}
        if name.endswith("_at") and isinstance(value, str):
            value = datetime.fromisoformat(value)
        if isinstance(value, datetime):
            return round((value - timezone.now()) / timedelta(minutes=10))
        return bool(value) if name in UNIQUE else value

    events = Event.objects.filter(action="message.received").order_by("id").values()
    return [
        {name: plain(model, name, value) for name, value in row.items()}
        for model, rows in [*tables[1:], (Event, events), (Message, answers)]
        for row in rows
    ]


@settings(
    phases=[Phase.explicit, Phase.generate],
    max_examples=12,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(st.one_of(messages, messages, st.sampled_from(CHANGES)), min_size=6, max_size=12))
@example(
    [HELLO | {"priority": "high"}, "take-over", HELLO | {"priority": "low"}, "hand-back", HELLO]
)
@example([HELLO, "resolve", HELLO, "resolve", "age", HELLO, "snooze", HELLO, "block", HELLO])
@example([HELLO | {"priority": "urgent"}, HELLO | {"sent_at": -5}, "hurry", HELLO, "off", HELLO])
def test_writing_only_what_changed_stores_the_same(database, steps):
    partly, wholly = (Tenant(f"org-{uuid.uuid4().hex[:8]}") for _ in range(2))
    with mock.patch("inbox.actions.state.columns_of", return_value=None):
        expected = play(wholly, steps)
    assert play(partly, steps) == expected
