import io
from datetime import timedelta

from django.core.management import call_command
from django.utils import timezone

from agents.models import Run
from audit.models import AIInteraction
from config.celery import app
from inbox.models import Contact, Conversation, Message
from inbox.tasks import sweep_retention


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
