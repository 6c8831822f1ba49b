"""Labels and saved replies, which every site of an organization shares."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial

from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from audit.trail import Actor, record
from inbox.access import labels_of
from inbox.attachments import Upload, check_message, shown_name
from inbox.models import Label, SavedReply, SavedReplyFile
from inbox.models.rules import ResponseTarget, Rule
from tenants.errors import Conflict
from tenants.models import Grant


def save_label(label: Label, *, actor: Actor) -> None:
    try:
        with transaction.atomic():
            label.save()
            record("label.saved", label, actor=actor)
    except IntegrityError as error:
        raise Conflict(
            "name_taken", _("There is already a label with this name."), "name"
        ) from error


def make_missing_labels(grant: Grant, names: Collection[str]) -> None:
    known = {label.name.casefold() for label in labels_of(grant)}
    for name in names:
        if name.casefold() not in known:
            with suppress(Conflict):  # it was made a moment ago
                save_label(
                    Label(organization_id=grant.organization_id, name=name), actor=grant.actor
                )


@transaction.atomic
def delete_label(label: Label, *, actor: Actor) -> None:
    record("label.deleted", label, actor=actor)
    for model in (Rule, ResponseTarget):  # without this condition, each would apply to more
        model.objects.filter(label=label).update(is_active=False)
    label.delete()


def save_saved_reply(
    reply: SavedReply, *, actor: Actor, file: Upload | None = None, drops_file: bool = False
) -> None:
    """A new file takes the place of the one that it has."""
    if file:
        check_message(reply.text, [file])
    try:
        with transaction.atomic():
            reply.save()
            if file or drops_file:
                _drop_file(reply)
            if file:
                details = {"name": shown_name(file), "size": file.size}
                carried = SavedReplyFile(organization_id=reply.organization_id, **details)
                carried.reply = reply
                carried.file.save("upload", file)
            record("saved_reply.saved", reply, actor=actor)
    except IntegrityError as error:
        message = _("There is already a saved reply with this shortcut.")
        raise Conflict("shortcut_taken", message, "shortcut") from error


@transaction.atomic
def delete_saved_reply(reply: SavedReply, *, actor: Actor) -> None:
    record("saved_reply.deleted", reply, actor=actor)
    _drop_file(reply)
    reply.delete()


def _drop_file(reply: SavedReply) -> None:
    for carried in SavedReplyFile.objects.filter(reply=reply):
        transaction.on_commit(partial(default_storage.delete, carried.file.name), robust=True)
        carried.delete()
