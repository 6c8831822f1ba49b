"""Using a saved reply. Changing one is in `presets`."""

from collections.abc import Mapping
from typing import IO

from django.http import FileResponse
from django.utils.translation import gettext as _

from inbox.access import conversation_for
from inbox.attachments import UNKNOWN_TYPE, Received, Upload
from inbox.models import SavedReply, SavedReplyFile, blanks
from inbox.models.message import MAX_TEXT_LENGTH
from tenants.errors import NotFound, Refused
from tenants.models import Grant


def saved_reply_for(grant: Grant, reply_id: int) -> SavedReply:
    if reply := SavedReply.objects.usable_by(grant).filter(id=reply_id).first():
        return reply
    raise NotFound


def require_filled(grant: Grant, text: str) -> None:
    """Only the blanks of their saved replies count, so other words in braces can be sent."""
    if not (written := blanks.blanks_in(text)):
        return
    texts = SavedReply.objects.usable_by(grant).filter(text__contains="{").values_list("text")
    known = {blanks.key_of(blank) for (each,) in texts for blank in blanks.blanks_in(each)}
    for blank in written:
        if blanks.key_of(blank) in known:
            message = _("Fill in %(blank)s before sending.") % {"blank": blank}
            raise Refused("unfilled_blank", message, "text")


def as_message(
    grant: Grant, conversation_id: int, reply_id: int, values: Mapping[str, object]
) -> tuple[str, list[Upload]]:
    """Its text and its file, for a program. `values` come before what is known of the contact."""
    contact = conversation_for(grant, conversation_id).contact
    reply = SavedReply.objects.usable_by(grant).filter(id=reply_id).first()
    if reply is None:
        raise Refused("no_saved_reply", _("There is no such saved reply."), "saved_reply_id")
    text = blanks.fill(reply.text, blanks.known_values(contact, None) | blanks.values_of(values))
    if len(text) > MAX_TEXT_LENGTH:
        message = _("A message may have %(limit_value)d characters. This has %(show_value)d.")
        lengths = {"limit_value": MAX_TEXT_LENGTH, "show_value": len(text)}
        raise Refused("max_length", message % lengths, "values")
    if not (carried := reply.carried):
        return text, []
    with _open(carried) as file:
        return text, [Received(file.read(), carried.name)]


def serve_file(grant: Grant, reply_id: int) -> FileResponse:
    if not (carried := saved_reply_for(grant, reply_id).carried):
        raise NotFound
    response = FileResponse(
        _open(carried), as_attachment=True, filename=carried.name, content_type=UNKNOWN_TYPE
    )
    response["Cache-Control"] = "private, no-store"
    return response


def _open(carried: SavedReplyFile) -> IO[bytes]:
    try:
        return carried.file.open("rb")
    except FileNotFoundError:  # it was replaced a moment ago
        raise NotFound from None
