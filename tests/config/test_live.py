"""The running stack, from outside: real workers, beat, broker and channel layer."""

import http.client
import json
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
import redis
from django.utils.dateparse import parse_datetime
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from config.home import OWNER_ROLE, Home
from tests.api import DELIVERY, RETURNS, eventually

IDLE_SECONDS = 10  # twice as long as the channel layer waits for an event at a time
A_SECOND_AGO = """
    UPDATE inbox_conversation SET waiting_since = waiting_since - interval '1 s',
        last_asked_at = last_asked_at - interval '1 s', reply_due_at = reply_due_at - interval '1 s'
    WHERE id = %s
"""
SWEEP_AND_A_STALE_TASK = """
from agents.tasks import reply, sweep_replies
from tenants.access import find_organization
sweep_replies()
reply(find_organization({slug!r}).pk, {id})
"""
MANY_BACKGROUND_TASKS = """
from config.celery import app
for _ in range(200):
    app.send_task("retrieval.tasks.sync_sources")
"""
REPLIES = "SELECT FROM agents_run WHERE conversation_id = %s"


@pytest.fixture(scope="module")
def shop(live):
    shop = live.tenant()
    shop.returns = shop.learn(*RETURNS)
    shop.learn(*DELIVERY)
    return shop


def open_socket(live, cookie="", **options):
    url = f"ws://127.0.0.1:{live.port}/ws/inbox/"
    return connect(url, additional_headers={"Cookie": cookie}, proxy=None, **options)


@pytest.fixture(scope="module", autouse=True)
def idle(live):
    """A stranger's socket, opened first so that it sits idle while the other tests run."""
    stranger = live.tenant()
    with open_socket(live, live.log_in(stranger), origin=live.url, ping_interval=None) as socket:
        yield stranger, socket, time.monotonic()


def test_three_fragments_get_one_reply_after_the_silence(live, shop):
    for text in ("oi", "quero trocar um produto"):
        id = shop.say(text, "fragments")
    live.sql(A_SECOND_AGO, [id])
    shop.say("comprei faz 3 dias", "fragments")
    eventually(lambda: shop.messages(id, "ai"))
    live.python(SWEEP_AND_A_STALE_TASK.format(slug=shop.slug, id=id))
    *_, last, reply = messages = shop.messages(id)
    assert [message["author"] for message in messages] == ["customer"] * 3 + ["ai"]
    assert [citation["document_id"] for citation in reply["citations"]] == [shop.returns]
    waited = parse_datetime(reply["created_at"]) - parse_datetime(last["created_at"])
    assert waited.total_seconds() >= 5


def test_the_web_process_searches_with_the_workers_models(live, shop):
    found = shop.query("quero trocar um produto")["results"]
    assert found[0]["document_id"] == shop.returns
    holds_models = {
        name: any("ctranslate2" in each.path for each in live.child(name).memory_maps())
        for name in ("web", "worker")
    }
    assert holds_models == {"web": False, "worker": True}


def test_background_tasks_that_are_stuck_hold_up_no_reply(live, shop):
    with psycopg.connect(live.database_url(OWNER_ROLE)) as holder:
        holder.execute("LOCK retrieval_source")
        live.python(MANY_BACKGROUND_TASKS)
        id = shop.say("qual o prazo de entrega?", "behind-the-background", priority="urgent")
        eventually(lambda: live.sql(REPLIES, [id]))


def test_a_socket_needs_a_session_and_our_own_origin(live, shop):
    for cookie, origin in [("", live.url), (live.log_in(shop), "http://127.0.0.1:1")]:
        with pytest.raises(InvalidStatus):
            open_socket(live, cookie, origin=origin)


def test_logs_carry_the_request_id_into_the_worker_and_no_words(live, shop):
    id = shop.say("zebra-secreta, qual o prazo?", {"external_id": "l", "name": "Zuleica"})
    shop.patch(f"conversations/{id}", priority="urgent")
    shop.get("conversations?contact=Zuleica")

    def entries():
        return [json.loads(line) for line in live.log.splitlines()]

    ended = eventually(lambda: [e for e in entries() if e.get("conversation_id") == id])
    from_web = {entry.get("request_id") for entry in entries() if entry["process"] == "web"}
    assert ended[0]["process"] == "worker" and ended[0]["request_id"] in from_web - {None}
    for secret in ("zebra", "Zuleica", shop.key, shop.password):
        assert secret not in live.log


def test_a_huge_body_is_refused_and_a_chunked_one_is_read(live, shop):
    huge = shop.request("POST", "messages", {"text": "a" * 10_000_000})
    assert (huge.status_code, huge.json()["error"]["code"]) == (413, "too_large")
    closing = {"Authorization": f"Bearer {shop.key}", "Connection": "close"}
    plain = http.client.HTTPConnection("127.0.0.1", live.port)
    plain.request("POST", "/api/v1/messages", b"a" * 10_000_000, closing)
    assert plain.getresponse().status == 413
    plain.close()
    parts = iter([b'{"contact": {"external_id": "c"},', b' "text": "oi"}'])
    assert shop.request("POST", "messages", parts).status_code == 201


def test_a_locked_customer_holds_up_nobody_else(live):
    shop = live.tenant()
    shop.configure(inbox_debounce_ms=600_000, inbox_debounce_max_ms=600_000)
    id = shop.say("oi")
    blocked = "SELECT FROM pg_locks WHERE NOT granted"
    with ThreadPoolExecutor(6) as threads, psycopg.connect(live.database_url(OWNER_ROLE)) as holder:
        holder.execute("SELECT FROM inbox_conversation WHERE id = %s FOR UPDATE", [id])
        waiting = [threads.submit(shop.say, "alô?") for _ in range(6)]
        eventually(lambda: len(live.sql(blocked)) >= 6)
        assert shop.say("oi", "bia") != id
    assert [each.result() for each in waiting] == [id] * 6


def test_a_request_stops_waiting_for_a_lock(live):
    shop = live.tenant()
    id = shop.say("oi")
    again = {"contact": {"external_id": "ana"}, "text": "alô?"}
    with psycopg.connect(live.database_url(OWNER_ROLE)) as holder:
        holder.execute("SELECT FROM inbox_conversation WHERE id = %s FOR UPDATE", [id])
        assert shop.request("POST", "messages", again).status_code == 503
    assert [message["text"] for message in shop.messages(id, "customer")] == ["oi"]


def test_an_idle_socket_gets_its_organizations_next_event_and_no_others(shop, idle):
    stranger, socket, opened_at = idle
    shop.say("oi", "unseen")
    eventually(lambda: time.monotonic() - opened_at > IDLE_SECONDS)
    id = stranger.say("oi")
    assert json.loads(socket.recv(timeout=20)) == {"conversation_id": id}


def test_with_valkey_wiped_the_customer_still_gets_one_answer(live, shop):
    id = shop.say("qual o prazo de entrega?", "wiped")
    live.child("valkey").kill()
    shop.say("por favor", "wiped")
    eventually(lambda: shop.messages(id, "ai"), 60)
    eventually(lambda: live.http.get("/healthz").status_code == 200)
    assert len(shop.messages(id, "ai")) == 1


def test_with_the_worker_killed_mid_debounce_the_sweep_finds_the_customer(live, shop):
    id = shop.say("qual o prazo de entrega?", "orphan")
    with redis.Redis(unix_socket_path=str(Home(live.home).valkey_socket)) as broker:
        # The worker now holds the only task for it.
        eventually(lambda: any(f", {id})".encode() in task for task in broker.hvals("unacked")))
    live.child("worker replies").kill()
    eventually(lambda: shop.messages(id, "ai"), 60)
    assert len(shop.messages(id, "ai")) == 1
