"""Taking and returning pooled connections, so that an outage is brief for everyone."""

import select
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

import psycopg
from django.db import InterfaceError, OperationalError, connection
from psycopg.conninfo import make_conninfo
from psycopg.pq import PGconn, Ping
from psycopg_pool import PoolTimeout

Result = TypeVar("Result")

BUSY_POOL_SECONDS = 10
RESTART_SECONDS = 15
ANSWER_STANDS_SECONDS = 0.5

_last_answered = _last_silent = 0.0
_asking = threading.Lock()


def release_connection() -> None:
    """Returns this thread's connection to the pool before slow work. The next query takes one."""
    if not connection.in_atomic_block:
        connection.close()


def outlasting_a_restart(write: Callable[[], Result]) -> Result:
    """Retries the write while the database restarts. It must be safe to run twice."""
    deadline = time.monotonic() + RESTART_SECONDS
    while True:
        try:
            return write()
        except (OperationalError, InterfaceError):
            if time.monotonic() > deadline:
                raise
            release_connection()
            time.sleep(1)


def live_connection(take: Callable[[], psycopg.Connection], pool: Any) -> psycopg.Connection:
    """Waits for a busy pool, and not for a server that is down.

    The pool's own check costs a round trip, and sleeps after each connection that a restart broke.
    """
    deadline = time.monotonic() + BUSY_POOL_SECONDS
    while True:
        try:
            taken = take()
        except PoolTimeout:
            if time.monotonic() > deadline or not _server_answers(pool.kwargs):
                raise
            continue
        if not _was_hung_up(taken):
            return taken
        taken.close()
        pool.putconn(taken)


def _was_hung_up(idle: psycopg.Connection) -> bool:
    """If an idle connection has something to read, the server has closed it."""
    poll = select.poll()
    poll.register(idle.fileno(), select.POLLIN)
    return bool(poll.poll(0))


def _server_answers(parameters: dict[str, Any]) -> bool:
    """A recent yes stands, or a hundred threads that wait for the pool would flood the server."""
    global _last_answered, _last_silent
    asked_at = time.monotonic()
    with _asking:  # those who wait here share the answer
        if asked_at - _last_answered < ANSWER_STANDS_SECONDS:
            return True
        if asked_at < _last_silent:
            return False
        if _accepts_connections(parameters):
            _last_answered = time.monotonic()
            return True
        _last_silent = time.monotonic()
        return False


def _accepts_connections(parameters: dict[str, Any]) -> bool:
    address = {name: value for name, value in parameters.items() if isinstance(value, str)}
    conninfo = make_conninfo("", **address | {"connect_timeout": "2"})
    # A ping holds the interpreter's lock, so one to a frozen server would stop every thread.
    try:
        psycopg.connect(conninfo).close()
    except psycopg.errors.ConnectionTimeout:
        return False
    except psycopg.OperationalError:  # the server may only have no place for one more
        return PGconn.ping(conninfo.encode()) == Ping.OK
    return True
