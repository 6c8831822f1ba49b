"""Deleting for good. Every row with a person's words cascades from their conversation."""

from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta

from django.core.files.storage import default_storage
from django.utils import timezone

from inbox.models import Contact, Conversation
from inbox.models.attachment import folder_of
from inbox.realtime import announce

# No transaction that is still storing a file has been open for this long.
ABANDONED_AFTER = timedelta(hours=1)


def lock_contacts(ids: Collection[int]) -> None:
    """Intake takes this lock too, so nobody is deleted while their new message is being stored."""
    list(Contact.objects.filter(id__in=ids).select_for_update().order_by("id").values("id"))


def delete_for_good(conversations: Collection[Conversation]) -> int:
    """The caller has locked their contacts, then them. Returns how many contacts went too.

    Files go first: if this is killed, the rows remain to show that there is work left.
    """
    for conversation in conversations:
        _delete_folder(folder_of(conversation.organization_id, conversation.pk))
        announce(conversation)
    Conversation.objects.filter(id__in=[each.pk for each in conversations]).delete()
    theirs = Contact.objects.filter(id__in={each.contact_id for each in conversations})
    _total, by_model = theirs.filter(conversations=None).delete()
    return by_model.get(Contact._meta.label, 0)


def delete_abandoned_files(organization_id: int) -> None:
    """Those of a first message that was never committed, and so belong to no conversation."""
    folders, _files = _listing(folder_of(organization_id, ""))
    ids = {int(name) for name in folders if name.isdecimal()}
    known = Conversation.objects.filter(organization_id=organization_id).values_list(
        "id", flat=True
    )
    for folder in (folder_of(organization_id, id) for id in ids.difference(known if ids else ())):
        times = (
            default_storage.get_modified_time(f"{folder}/{name}") for name in _listing(folder)[1]
        )
        if all(time < timezone.now() - ABANDONED_AFTER for time in times):
            _delete_folder(folder)


def _delete_folder(folder: str) -> None:
    for name in _listing(folder)[1]:
        default_storage.delete(f"{folder}/{name}")
    default_storage.delete(folder)


def _listing(folder: str) -> tuple[list[str], list[str]]:
    with suppress(FileNotFoundError):
        return default_storage.listdir(folder)
    return [], []
