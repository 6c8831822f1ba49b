"""The one way into an organization's rows. Outside it, a query finds nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import structlog

_organization_id: ContextVar[int | None] = ContextVar("organization_id", default=None)


@contextmanager
def tenant(organization_id: int) -> Iterator[None]:
    token = _organization_id.set(int(organization_id))
    try:
        with structlog.contextvars.bound_contextvars(organization_id=organization_id):
            yield
    finally:
        _organization_id.reset(token)


def current_organization_id() -> int | None:
    return _organization_id.get()
