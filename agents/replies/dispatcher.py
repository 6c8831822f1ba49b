"""Chooses the next reply: organizations take turns, and within one, urgent conversations go first.

The queue is in PostgreSQL, and a Celery task only wakes the dispatcher. Each attempt gets a thread.
Most of them are waiting for a model, and only a few at a time have a turn at the processor.
"""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import structlog
from django.db import connection
from django.utils import timezone

from agents.replies.queue import next_replies
from tenants.scope import tenant

log = structlog.get_logger(__name__)

# Enough to keep Python, the encoders and PostgreSQL all busy. More would only slow each reply.
TURNS = 4
# An organization leaves a thread free for every four that it has, so others always find one.
THREADS_PER_SPARE = 4
# A conversation that is due and cannot be claimed is left alone for this long.
REST_SECONDS = 2

# Takes the conversation's id, and a function that gives up its turn. None if it did nothing.
Attempt = Callable[[int, Callable[[], None]], object | None]


@dataclass(eq=False)
class Job:
    organization_id: int
    conversation_id: int
    has_turn: bool = True


class Dispatcher:
    def __init__(self, attempt: Attempt, threads: int) -> None:
        self._attempt, self._threads = attempt, threads
        self._changed = threading.Condition()
        self._has_news = self._is_stopping = False
        self._jobs: set[Job] = set()
        self._last_served: dict[int, float] = {}  # by organization
        self._resting_until: dict[int, float] = {}  # by conversation
        threading.Thread(target=self._dispatch, name="dispatcher", daemon=True).start()

    def wake(self, conversation_id: int) -> None:
        with self._changed:
            self._resting_until.pop(conversation_id, None)
            self._look_again()

    def stop(self) -> None:
        """Starts no more attempts."""
        with self._changed:
            self._is_stopping = True
            self._look_again()

    def join(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._jobs)

    def _look_again(self) -> None:
        self._has_news = True
        self._changed.notify_all()

    def _dispatch(self) -> None:
        while self._wait_for_news():
            try:
                due = next_replies(timezone.now(), self._passed_over())
                with self._changed:
                    self._start_some(due)
            except Exception:  # the sweep wakes it again
                log.exception("replies_not_dispatched")
            finally:
                connection.close()

    def _wait_for_news(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._has_news)
            self._has_news = False
            return not self._is_stopping

    def _passed_over(self) -> list[int]:
        """With those that have a turn, which may not have taken their lease yet."""
        with self._changed:
            now = time.monotonic()
            self._resting_until = {id: end for id, end in self._resting_until.items() if end > now}
            starting = [job.conversation_id for job in self._jobs if job.has_turn]
            return [*starting, *self._resting_until]

    def _start_some(self, due: dict[int, list[int]]) -> None:
        while not self._is_stopping and (ready := [id for id in due if due[id]]):
            turns = Counter(job.organization_id for job in self._jobs if job.has_turn)
            threads = Counter(job.organization_id for job in self._jobs)
            allowed = [id for id in ready if self._has_room(id, turns, threads)]
            if not allowed:
                return
            chosen = min(allowed, key=lambda id: (turns[id], self._last_served.get(id, 0)))
            self._start(Job(chosen, due[chosen].pop(0)))

    def _has_room(self, organization_id: int, turns: Counter[int], threads: Counter[int]) -> bool:
        # One with no turn need not wait for a neighbour's, which may be stuck on a lock.
        most_turns = TURNS if turns[organization_id] else 2 * TURNS
        spare = math.ceil(threads[organization_id] / THREADS_PER_SPARE)
        return turns.total() < most_turns and threads.total() + spare < self._threads

    def _start(self, job: Job) -> None:
        threading.Thread(target=self._run, args=[job], name="reply").start()
        self._jobs.add(job)
        now = self._last_served[job.organization_id] = time.monotonic()
        self._resting_until[job.conversation_id] = now + REST_SECONDS

    def _run(self, job: Job) -> None:
        def give_up_turn() -> None:
            with self._changed:
                if job.has_turn:
                    job.has_turn = False
                    self._look_again()

        try:
            with tenant(job.organization_id):
                if self._attempt(job.conversation_id, give_up_turn) is not None:
                    self.wake(job.conversation_id)
        except Exception:
            log.exception("attempt_crashed", conversation_id=job.conversation_id)
        finally:
            connection.close()
            with self._changed:
                self._jobs.remove(job)
                self._look_again()
