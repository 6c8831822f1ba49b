"""Data that the first release stored comes through every later migration."""

from datetime import timedelta

import pytest
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from config.ops.backups.erasures.record import Erasure

GONE = ["balcao_receive_usual_message", "balcao_key_by_digest", "balcao_key_versions"]
FIRST_RELEASE = [
    ("agents", "0003_cases"),
    ("audit", "0001_initial"),
    ("inbox", "0001_initial"),
    ("tenants", "0002_lookups"),
]


@pytest.fixture
def old_database(services):
    with connections["owner"].cursor() as server:
        server.execute("CREATE DATABASE upgrading")
    connections.settings["old"] = connections.settings["owner"] | {"NAME": "upgrading"}
    yield connections["old"]
    connections["old"].close()
    del connections["old"], connections.settings["old"]


def test_conversations_keep_their_words_and_gain_search_and_figures(old_database):
    then = MigrationExecutor(old_database).migrate(FIRST_RELEASE).apps
    start = timezone.now()

    def make(model, **fields):
        return then.get_model(model).objects.using("old").create(**fields)

    ours = {"organization": make("tenants.Organization", slug="old")}
    place = {**ours, "site": make("tenants.Site", **ours, slug="default"), "last_message_at": start}
    said = {
        "by the AI": [("customer", "Devolução?"), ("ai", "Em 30 dias.")],
        "by the team": [("customer", "Oi"), ("system", "Um momento."), ("operator", "Olá")],
        "unanswered": [("customer", "Alguém?")],
    }
    for name, turns in said.items():
        owner = "human" if name == "by the team" else "ai"
        contact = make("inbox.Contact", **ours, name=name, phone="+55 88 98888-7777")
        conversation = make("inbox.Conversation", **place, contact=contact, owner=owner)
        for seconds, (author, text) in enumerate(turns):
            times = dict.fromkeys(["sent_at", "created_at"], start + timedelta(seconds=seconds))
            make(
                "inbox.Message",
                **ours,
                **times,
                conversation=conversation,
                author=author,
                text=text,
            )

    revision = make(
        "retrieval.Revision", **ours, document=make("retrieval.Document", **ours), size=1
    )
    chunk = make("retrieval.Chunk", **ours, revision=revision, position=0, text="Parcelamos.")
    make(
        "retrieval.Posting", **ours, chunk=chunk, revision_id=revision.pk, term="parcelam", weight=1
    )

    erasure = {"action": "contact.erased", "target_id": 70, "data": {"ids": [71], "site_ids": None}}
    make("audit.Event", **ours, **erasure)

    with old_database.cursor() as cursor:  # a later release added it outside any migration
        cursor.execute(f"CREATE FUNCTION {GONE[0]}(given jsonb) RETURNS int RETURN 1")

    executor = MigrationExecutor(old_database)
    now = executor.migrate(executor.loader.graph.leaf_nodes()).apps
    conversations = now.get_model("inbox.Conversation").objects.using("old").order_by("id")
    assert [
        list(each.messages.order_by("id").values_list("author", "text")) for each in conversations
    ] == list(said.values())
    settings = now.get_model("tenants.Organization").objects.using("old").get()
    assert (settings.inbox_return_minutes, settings.mask_card_numbers) == (0, False)
    entry = now.get_model("config.ErasureEntry").objects.using("old").get()
    noted = Erasure(**entry.content)
    assert (noted.key, noted.contact.id, noted.conversations[0].id) == (entry.key, 70, 71)
    postings = now.get_model("retrieval.Posting").objects.using("old")
    assert list(postings.values_list("term", flat=True)) == ["parcel"]
    figures = conversations.values_list("first_responder", "first_response_ms", "team_took_part")
    assert list(figures) == [("ai", 1000, False), ("operator", 2000, True), ("", None, False)]
    with old_database.cursor() as cursor:
        cursor.execute(f"SET balcao.organization_id = {ours['organization'].pk}")
        cursor.execute("SELECT id FROM balcao_conversations_matching('devolucao')")
        assert cursor.fetchall() == [(conversations[0].pk,)]
        cursor.execute("SELECT proname FROM pg_proc WHERE proname = ANY(%s)", [GONE])
        assert cursor.fetchall() == []
    late_changes = now.get_model("inbox.LateChange").objects.using("old")
    assert not late_changes.exists()
    conversations.filter(id=conversations[0].pk).update(created_at=start - timedelta(days=9))
    assert late_changes.filter(moment=start - timedelta(days=9)).exists()
