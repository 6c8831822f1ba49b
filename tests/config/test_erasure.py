"""After erasure or the sweep, a person's words are in no table, no stored file and no log."""

import random
import subprocess
from datetime import timedelta

import psycopg
import pytest
from django.utils import timezone

from config.home import OWNER_ROLE, Home
from config.ops.launcher.programs import installed_programs
from tests.api import DELIVERY, eventually
from tests.standins.receiver import Receiver

HOLDERS = {
    *("inbox_contact", "inbox_identity", "inbox_conversation", "inbox_message", "inbox_attachment"),
    *("agents_run", "agents_question", "agents_case", "ai_interactions"),
    "uploads",
}
MAKE_A_CASE = """
from agents.models import Case
from agents.tasks import run_queued_cases
from inbox.models import Conversation
from tenants.access import command_tenant
from tenants.lib.after_commit import enqueue
with command_tenant({slug!r}) as organization:
    conversation = Conversation.objects.get(id={id})
    said = conversation.messages.filter(author="customer").first().text
    made = dict(organization=organization, site=conversation.site, conversation=conversation)
    Case.objects.create(**made, name=said, transcript=said, expects_handoff=True, is_queued=True)
    enqueue(run_queued_cases.name, organization.pk)
"""


def places_with(word, live):
    """The tables of a full dump, and the folders of the home, in which it stands."""
    command = [installed_programs() / "pg_dump", Home(live.home).database_url(OWNER_ROLE)]
    dump = subprocess.run(command, capture_output=True, check=True).stdout.lower()
    parts = [part for part in dump.split(b"\ncopy public.") if word.encode() in part]
    places = {part.split()[0].decode() for part in parts}
    for file in live.home.rglob("*"):
        folder = file.relative_to(live.home).parts[0]
        # PostgreSQL's own files keep dead rows until they are overwritten.
        if (
            folder != "postgres"
            and file.is_file()
            and word.encode() in file.read_bytes() + bytes(file)
        ):
            places.add(folder)
    return places


def deliveries_of(shop, receiver, id):
    deliveries = shop.get(f"webhooks/{receiver.id}/deliveries")["results"]
    return [delivery for delivery in deliveries if delivery["conversation_id"] == id]


def erase(shop, live, id):
    shop.ok("DELETE", f"contacts/{shop.conversation(id)['contact']['id']}")


def sweep_twice(shop, live, id):
    shop.configure(inbox_retention_grace_days=0)
    with psycopg.connect(Home(live.home).database_url(OWNER_ROLE), autocommit=True) as owner:
        long_ago = timezone.now() - timedelta(days=366)
        owner.execute(
            "UPDATE inbox_conversation SET last_message_at = %s WHERE id = %s", [long_ago, id]
        )
    assert f"{shop.slug}: archived 1, deleted 0" in live.command("sweep_retention")
    assert f"{shop.slug}: archived 0, deleted 1" in live.command("sweep_retention")


@pytest.mark.parametrize("remove", [erase, sweep_twice])
def test_a_planted_word_is_found_nowhere_afterwards(live, remove):
    word, neighbours = ("zq" + "".join(random.choices("bcdfghjklm", k=8)) for _ in range(2))
    shop = live.tenant()
    shop.configure(inbox_debounce_ms=0)
    shop.learn(*DELIVERY)
    with Receiver() as receiver:
        receiver.subscribe(shop)
        shop.say(f"oi {neighbours}", "neighbour")
        # The name differs from the word in the messages, or a gap would take that for the name.
        contact = {"external_id": word, "name": f"Ana {word}name", "email": f"{word}@example.com"}
        id = shop.say(f"qual o prazo de entrega? {word}", contact)
        eventually(lambda: shop.messages(id, "ai"))
        shop.say(f"vocês fazem gravação a laser em canecas {word}?", contact)
        eventually(lambda: shop.conversation(id)["handoff"])
        reply = live.http.post(
            f"/api/v1/conversations/{id}/messages",
            data={"text": f"Fazemos, {word}!"},
            files={"files": (f"{word}.txt", word.encode())},
            headers={"Authorization": f"Bearer {shop.key}"},
        )
        assert reply.status_code == 201
        live.python(MAKE_A_CASE.format(slug=shop.slug, id=id))
        eventually(lambda: "agents_question" in places_with(word, live))
        assert places_with(word, live) >= HOLDERS
        # The outbox holds no words, only rows that point at them.
        assert deliveries_of(shop, receiver, id)

        remove(shop, live, id)
        assert places_with(word, live) == set()
        assert not deliveries_of(shop, receiver, id)
        assert "inbox_message" in places_with(neighbours, live)
