"""Several databases in one server, so that a process can alternate between them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import psycopg
from django.conf import settings
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper

from config.home import DATABASE_NAME, OWNER_ROLE


def as_owner(name: str) -> psycopg.Connection:
    return psycopg.connect(settings.HOME.database_url(OWNER_ROLE, name), autocommit=True)


def create(name: str) -> None:
    """A copy of the migrated, empty database, unless it is already there."""
    with as_owner("postgres") as server:
        if not server.execute("SELECT FROM pg_database WHERE datname = %s", [name]).rowcount:
            # A template must have no sessions.
            connections.close_all()
            _wrapper(DATABASE_NAME).close_pool()
            server.execute(f"CREATE DATABASE {name} TEMPLATE {DATABASE_NAME}")


@contextmanager
def using(name: str) -> Iterator[None]:
    """Points the product's code at this database, as the app's role."""
    before = connections["default"]
    connections["default"] = _wrapper(name)
    try:
        yield
    finally:
        connections["default"].close()
        connections["default"] = before


def close(name: str) -> None:
    _wrapper(name).close_pool()


@cache
def _wrapper(name: str) -> BaseDatabaseWrapper:
    if name == DATABASE_NAME:
        return connections["default"]
    connections.settings[name] = connections.settings["default"] | {"NAME": name}
    return connections[name]
