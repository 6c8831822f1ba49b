"""An organization that exists only inside one transaction, which is never committed."""

import secrets
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from audit.trail import SYSTEM
from tenants.actions import create_organization
from tenants.lib.storage import delete_folder
from tenants.models import Organization
from tenants.scope import tenant


@contextmanager
def throwaway_organization() -> Iterator[Organization]:
    """Enters its scope. No worker sees it, so its documents go through `ingest_now`."""
    slug = f"throwaway-{secrets.token_hex(8)}"
    with _termination_as_interrupt(), transaction.atomic():
        organization = create_organization(slug, name=slug, language="en", actor=SYSTEM)
        try:
            with tenant(organization.pk):
                yield organization
            transaction.set_rollback(True)
        finally:
            delete_folder(str(organization.pk))


@contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """Otherwise SIGTERM would end the process with the stored files still there."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
