"""Real attempts at a reply, each on a thread that stops wherever it would wait, on a set clock."""

import queue
import threading
import time
from datetime import datetime, timedelta
from types import SimpleNamespace

from django.db import connection
from django.utils import timezone

from agents.replies import attempt, loop
from agents.work import Answer
from inbox.actions.ai import Handoff
from inbox.models import HandoffReason

SEARCHING, ASKING_THE_MODEL, ENDED = "searching", "asking the model", "ended"
PATIENCE_SECONDS = 60


class Clock:
    def __init__(self):
        self.moment = timezone.now()

    def now(self, tz=None):
        return self.moment

    def sleep(self, seconds):
        self.moment += timedelta(seconds=seconds)


class Killed(BaseException):
    """Nothing in an attempt catches it, so the database is left as SIGKILL leaves it."""


class Worker(threading.Thread):
    """Only one thread runs at a time, so a sequence of steps always ends the same way."""

    def __init__(self, tenant, conversation_id):
        super().__init__(daemon=True)
        self.work = lambda: tenant.run_agent(conversation_id)
        self.orders, self.reports = queue.SimpleQueue(), queue.SimpleQueue()
        self.start()
        self._wait_for_report()

    def go_on(self, order=None):
        self.orders.put(order)
        self._wait_for_report()

    def finish(self, order):
        while self.stage != ENDED:
            self.go_on(order)

    def run(self):
        ending = ENDED
        try:
            self.work()
        except Killed:
            pass
        except Exception as error:
            ending = error
        connection.close()
        self.reports.put(ending)

    def stop_at(self, stage):
        self.reports.put(stage)
        if (order := self.orders.get()) == "crash":
            raise Killed
        return order

    def _wait_for_report(self):
        self.stage = self.reports.get(timeout=PATIENCE_SECONDS)
        if isinstance(error := self.stage, Exception):
            self.stage = ENDED
            raise error


def take_control(monkeypatch):
    """Replaces the search, the model and the clock, and nothing else. Returns the clock."""
    clock = Clock()
    monkeypatch.setattr(timezone, "datetime", type("datetime", (datetime,), {"now": clock.now}))
    monkeypatch.setattr(
        attempt, "time", SimpleNamespace(monotonic=time.monotonic, sleep=clock.sleep)
    )
    monkeypatch.setattr(loop, "search_ahead", _search)
    monkeypatch.setattr(loop, "decide", _decide)
    return clock


def _search(work, seconds):
    threading.current_thread().stop_at(SEARCHING)


def _decide(work, seconds):
    """An answer repeats the messages that it was asked about."""
    order = threading.current_thread().stop_at(ASKING_THE_MODEL)
    if order == "error":
        raise TimeoutError
    if order == "handoff":
        return Handoff(HandoffReason.CUSTOMER_REQUEST, "Wants a person.")
    return Answer(" ".join(work.chat.pending))
