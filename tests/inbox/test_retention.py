import io
import os
import time
from datetime import timedelta
from functools import partial
from unittest.mock import DEFAULT, Mock, patch

import pytest
from django.conf import settings
from django.core.management import call_command
from django.utils import timezone, translation

from agents.models import Run
from agents.replies.history import chat_of
from audit.models import AIInteraction, Event
from config.celery import app
from inbox.models import Contact, Conversation, Message
from inbox.privacy import retention
from inbox.tasks import sweep_retention
from tenants.actions import warnings_about
from tests.cast import at_once
from tests.inbox.pages import listed, set_fields


def days_ago(days):
    return str(timezone.now() - timedelta(days=days))


def test_beat_runs_the_sweep():
    assert sweep_retention.name in [entry["task"] for entry in app.conf.beat_schedule.values()]


def test_it_archives_by_each_organizations_period(acme, rival):
    acme.configure(inbox_retention_days=30)
    old, theirs = acme.say("oi", sent_at=days_ago(31)), rival.say("oi", sent_at=days_ago(31))
    recent = acme.say("oi", "bia", sent_at=days_ago(29))
    sweep_retention()
    assert acme.request("GET", f"conversations/{old}").status_code == 404
    assert acme.conversation(recent) and rival.conversation(theirs)
    assert acme.say("voltei") != old


def test_it_deletes_after_the_grace_period_and_not_before(acme):
    id = acme.ask("qual o prazo de entrega?")
    with acme.scope():
        Conversation.objects.update(archived_at=days_ago(29))
        sweep_retention()
        assert Message.objects.filter(conversation_id=id).exists()
        assert Run.objects.exists() and AIInteraction.objects.exists()
        Conversation.objects.update(archived_at=days_ago(31))
        sweep_retention()
        for model in (Conversation, Message, Contact, Run, AIInteraction):
            assert not model.objects.exists(), model


def test_one_sweep_never_does_both_and_a_dry_run_does_neither(acme):
    acme.configure(inbox_retention_grace_days=0)
    acme.say("oi", sent_at=days_ago(400))
    output = io.StringIO()
    for options in (["--dry-run"], [], []):
        call_command("sweep_retention", *options, stdout=output)
    assert output.getvalue().splitlines() == [
        "acme: would archive 1, would delete 0",
        "acme: archived 1, deleted 0",
        "acme: archived 0, deleted 1",
    ]


def test_an_archived_conversation_is_gone_from_the_inbox_search_and_the_agent(acme, admin):
    id = acme.say("zebra", sent_at=days_ago(400))
    sweep_retention()
    assert listed(admin) == listed(admin, "q=zebra") == []
    assert admin.get(f"/inbox/{id}/").status_code == 404
    newer = acme.say("oi")
    with acme.scope():
        conversation = Conversation.objects.get(id=newer)
        assert [turn.text for turn in chat_of(conversation, conversation.asked_through).turns] == [
            "oi"
        ]


def test_a_legal_hold_stops_archiving_and_deleting(acme):
    quiet, archived = (acme.say("oi", name, sent_at=days_ago(400)) for name in ("ana", "bia"))
    set_fields(acme, archived, archived_at=days_ago(31))
    for id in (quiet, archived):
        acme.post(f"conversations/{id}/legal-hold")
    sweep_retention()
    acme.post(f"conversations/{archived}/restore")
    assert acme.conversation(quiet) and acme.conversation(archived)


def test_a_killed_sweep_is_finished_by_the_next_and_its_counts_are_kept(acme, monkeypatch):
    for number in range(5):
        set_fields(acme, acme.say("oi", f"c{number}"), archived_at=days_ago(31))
    monkeypatch.setattr(retention, "BATCH", 2)
    deleting = Mock(wraps=retention.delete_for_good, side_effect=[DEFAULT, KeyboardInterrupt])
    with patch.object(retention, "delete_for_good", deleting), pytest.raises(KeyboardInterrupt):
        sweep_retention()
    sweep_retention()
    with acme.scope():
        events = Event.objects.filter(action__startswith="retention.").order_by("id")
        *batches, whole = [event.data for event in events]
        assert [batch["contacts"] for batch in batches] == [2, 2, 1]
        assert whole == {"archived": 0, "deleted": 3, "queries": 0, "contacts": 0}
        assert not Contact.objects.exists()


@pytest.mark.parametrize("archived_at", [None, days_ago(31)], ids=["archiving", "deleting"])
def test_a_customer_who_writes_during_the_sweep_loses_nothing(acme, monkeypatch, archived_at):
    monkeypatch.setattr(retention, "BATCH", 1)
    names = [f"c{number}" for number in range(8)]
    for name in names:
        set_fields(acme, acme.say("oi", name, sent_at=days_ago(400)), archived_at=archived_at)
    _, *ids = at_once(sweep_retention, *(partial(acme.say, "voltei", name) for name in names))
    assert [acme.messages(id)[-1]["text"] for id in ids] == ["voltei"] * len(names)


def test_queries_and_runs_of_no_conversation_expire(acme, admin):
    acme.query("old question")
    with acme.scope():
        Run.objects.create(organization=acme.organization, started_at=days_ago(366))
        AIInteraction.objects.update(created_at=days_ago(366))
        acme.query("new question")
        recent = Run.objects.create(organization=acme.organization)
        sweep_retention()
        assert [each.query for each in AIInteraction.objects.all()] == ["new question"]
        assert list(Run.objects.all()) == [recent]


def test_files_that_no_conversation_ever_owned_are_swept_once_old(acme):
    kept = acme.say("oi")
    root = settings.MEDIA_ROOT / "attachments" / str(acme.organization.pk)
    for folder, age in [(kept, 7200), (kept + 1, 7200), (kept + 2, 0)]:
        (root / str(folder)).mkdir(parents=True)
        (root / str(folder) / "file").touch()
        os.utime(root / str(folder) / "file", (time.time() - age,) * 2)
    sweep_retention()
    assert {int(folder.name) for folder in root.iterdir()} == {kept, kept + 2}


def test_a_shorter_period_says_how_much_it_would_take(acme):
    for name, days in [("ana", 40), ("bia", 50), ("caio", 5)]:
        id = acme.say("oi", name, sent_at=days_ago(days))
    set_fields(acme, id, archived_at=days_ago(3))
    shorter = {"inbox_retention_days": 30, "inbox_retention_grace_days": 2}
    with acme.scope(), translation.override("en"):
        archiving, deleting = warnings_about(acme.organization, shorter)
        assert "archives 2 conversations" in archiving and "deletes 1 archived" in deleting
        assert warnings_about(acme.organization, {"inbox_retention_days": 400}) == []


def test_one_organizations_fault_holds_no_other_back(acme, rival):
    set_fields(acme, acme.say("oi", "ana"), archived_at=days_ago(31))
    quiet = [(each, each.say("oi", "bia", sent_at=days_ago(400))) for each in (acme, rival)]
    with patch.object(retention, "delete_for_good", side_effect=OSError), pytest.raises(OSError):
        sweep_retention()
    assert [each.request("GET", f"conversations/{id}").status_code for each, id in quiet] == [
        404
    ] * 2
