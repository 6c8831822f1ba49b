"""Deleting for good. Every row with a person's words cascades from their conversation."""

import functools
from collections.abc import Callable, Collection
from datetime import timedelta
from typing import ParamSpec, TypeVar

from django.core.files.storage import default_storage
from django.db import OperationalError, connection, transaction
from django.utils import timezone
from psycopg.errors import DeadlockDetected

from inbox.live.events import announce
from inbox.models import Contact, Conversation
from inbox.models.attachment import folder_of
from tenants.lib.storage import delete_folder, list_folder

# No transaction that is still storing a file has been open for this long.
ABANDONED_AFTER = timedelta(hours=1)
DEADLOCK_RETRIES = 3

P = ParamSpec("P")
R = TypeVar("R")


def atomic_despite_deadlocks(action: Callable[P, R]) -> Callable[P, R]:
    """Deletion locks rows of every app, so it may meet a worker that holds them the other way."""

    @functools.wraps(action)
    def attempt(*args: P.args, **kwargs: P.kwargs) -> R:
        for _retry in range(DEADLOCK_RETRIES):
            try:
                return transaction.atomic(action)(*args, **kwargs)
            except OperationalError as error:
                if not isinstance(error.__cause__, DeadlockDetected):
                    raise
        return transaction.atomic(action)(*args, **kwargs)

    return attempt


def lock_contacts(ids: Collection[int]) -> None:
    """Intake takes this lock too, so nobody is deleted while their new message is being stored."""
    list(Contact.objects.filter(id__in=ids).select_for_update().order_by("id").values("id"))


def delete_for_good(conversations: Collection[Conversation]) -> int:
    """The caller has locked their contacts, then them. Returns how many contacts went too.

    Files go last before the commit. Only a kill or a failing storage can then keep the rows, and
    those show that there is work left.
    """
    Conversation.objects.filter(id__in=[each.pk for each in conversations]).delete()
    theirs = Contact.objects.filter(id__in={each.contact_id for each in conversations})
    _total, by_model = theirs.filter(conversations=None).delete()
    connection.check_constraints()
    for conversation in conversations:
        delete_folder(folder_of(conversation.organization_id, conversation.pk))
        announce(conversation)
    return by_model.get(Contact._meta.label, 0)


def delete_abandoned_files(organization_id: int) -> None:
    """Those of a first message that was never committed, and so belong to no conversation."""
    folders, _files = list_folder(folder_of(organization_id, ""))
    ids = {int(name) for name in folders if name.isdecimal()}
    known = Conversation.objects.filter(organization_id=organization_id).values_list(
        "id", flat=True
    )
    for folder in (folder_of(organization_id, id) for id in ids.difference(known if ids else ())):
        times = (
            default_storage.get_modified_time(f"{folder}/{name}") for name in list_folder(folder)[1]
        )
        if all(time < timezone.now() - ABANDONED_AFTER for time in times):
            delete_folder(folder)
