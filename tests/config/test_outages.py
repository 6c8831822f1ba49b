"""Short outages in this process, and the verdict of `make chaos`, which makes the long ones."""

from contextlib import ExitStack
from datetime import timedelta

import psycopg
import pytest
from django.db import connection, connections
from django.utils import timezone

from benchmarks.chaos import verdict
from benchmarks.chaos.shops import Receipts
from config.home import APP_ROLE
from tests.api import RETURNS


def cut_every_connection():
    with connections["owner"].cursor() as cursor:
        query = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = %s"
        cursor.execute(query, [APP_ROLE])


def test_the_first_message_after_a_restart_is_accepted(acme):
    connection.close()
    with ExitStack() as held:
        for _ in range(6):
            held.enter_context(connection.pool.connection(timeout=10))
    cut_every_connection()
    assert acme.say("oi")


@pytest.mark.parametrize("path", ["/api/v1/conversations", "/chat/acme/", "/channels/whatsapp/key"])
def test_callers_are_told_to_return_while_the_database_is_down(acme, client, monkeypatch, path):
    def refuse(parameters):
        raise psycopg.OperationalError

    connection.close()
    monkeypatch.setattr(connection, "get_new_connection", refuse)
    client.raise_request_exception = False
    response = client.get(path, headers={"Authorization": f"Bearer {acme.key}"})
    assert (response.status_code, response["Retry-After"]) == (503, "2")


def test_an_answer_outlasts_a_commit_that_was_cut(acme, monkeypatch):
    from agents.replies import commit

    acme.learn(*RETURNS)
    store, cuts = commit.store, [cut_every_connection]

    def store_after_a_cut(*arguments):
        while cuts:
            cuts.pop()()
        store(*arguments)

    monkeypatch.setattr(commit, "store", store_after_a_cut)
    id = acme.ask("posso devolver um produto?")
    assert not cuts and len(acme.messages(id, "ai")) == 1


@pytest.mark.parametrize(
    ("thread", "broken"),
    [
        ("ask ask 2 wait ask took_over", {}),
        ("ask took_over handed_back 1", {}),
        ("lost ask 1", {verdict.LOST: 1}),
        ("ask again 2", {verdict.LOST: 1}),
        ("ask ask", {verdict.MISANSWERED: 1}),
        ("ask 1 1", {verdict.MISANSWERED: 1}),
        ("ask 1 ask 3", {verdict.MISANSWERED: 1}),
        ("ask took_over handed_back", {verdict.MISANSWERED: 1}),
        ("ask took_over 1", {verdict.OVER_A_PERSON: 1}),
    ],
)
def test_the_verdict_sees_each_broken_promise(thread, broken):
    """A number is an answer that had read up to that line."""
    lines, receipts, moment = [], Receipts(), timezone.now()
    for word in thread.split():
        id, moment = len(lines) + 1, moment + timedelta(seconds=10 if word == "wait" else 1)
        if word in ("ask", "lost"):
            receipts.messages[text := f"{word} {id}"] = id
        if word in ("ask", "again"):
            lines.append(verdict.Line(1, id, "customer", "", text, moment, None))
        elif word.isdigit():
            lines.append(verdict.Line(1, id, "ai", "", "", moment, int(word)))
        elif word not in ("wait", "lost"):
            lines.append(verdict.Line(1, id, "system", word, "", moment, None))
    counts = verdict.judge(lines, receipts, timedelta(seconds=5), timedelta(seconds=60))
    promises = (verdict.LOST, verdict.MISANSWERED, verdict.OVER_A_PERSON)
    assert {name: counts[name] for name in promises if counts[name]} == broken
