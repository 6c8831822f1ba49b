"""Files that come and go with messages: what is accepted, and how one is served."""

import re
import unicodedata
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import filetype
from django.core.files import File
from django.core.files.base import ContentFile
from django.http import FileResponse
from django.utils.translation import gettext as _

from inbox.models import Attachment, Message
from tenants.errors import NotFound, Refused, TooLarge

Upload = File[Any]

MAX_FILES = 5
MAX_ATTACHED_MEGABYTES = 20
MAX_ATTACHED_BYTES = MAX_ATTACHED_MEGABYTES * 1024 * 1024
MAX_NAME_LENGTH = 200
UNKNOWN_TYPE = "application/octet-stream"
SIGNATURE_BYTES = 8192
BINARY = re.compile(rb"[\x00-\x08\x0e-\x19]")


class Received(ContentFile[bytes]):
    """A file from a channel."""

    def __init__(self, content: bytes, name: str, content_id: str = "") -> None:
        super().__init__(content, name)
        self.content_id = content_id


def is_decoration(file: Upload) -> bool:
    """What `Attachment.is_decoration` will say of it."""
    content_id = file.content_id if isinstance(file, Received) else ""
    return Attachment(content_id=content_id, size=file.size).is_decoration


def check_message(text: str, files: Sequence[Upload]) -> None:
    if not text and not files:
        raise Refused("required", _("Write something first."), "text")
    if len(files) > MAX_FILES:
        message = _("A message may have %(limit)d files.") % {"limit": MAX_FILES}
        raise Refused("too_many_files", message, "files")
    if sum(file.size for file in files) > MAX_ATTACHED_BYTES:
        message = _("The files of one message may add up to %(limit)d MB.")
        raise TooLarge("too_large", message % {"limit": MAX_ATTACHED_MEGABYTES}, "files")
    for file in files:
        if not file.size:
            message = _("“%(name)s” is empty.") % {"name": shown_name(file)}
            raise Refused("empty_file", message, "files")


def attach(message: Message, files: Sequence[Upload]) -> list[Attachment]:
    return [_store(message, file) for file in files]


def serve(attachment: Attachment) -> FileResponse:
    """The caller has checked who is asking. Only pictures and sound open in the browser."""
    opens = attachment.is_image or attachment.is_audio
    try:
        file = attachment.file.open("rb")
    except FileNotFoundError:  # its deletion has begun
        raise NotFound from None
    response = FileResponse(
        file,
        as_attachment=not opens,
        filename=attachment.name,
        content_type=attachment.content_type if opens else UNKNOWN_TYPE,
    )
    response["Content-Security-Policy"] = "default-src 'none'; sandbox"
    response["Cache-Control"] = "private, no-store"
    return response


def start_of(file: Upload) -> bytes:
    file.seek(0)
    return bytes(file.read(SIGNATURE_BYTES))


def type_of(start: bytes) -> str:
    # Signatures are short, so a text that begins with "BMW" or "GIFT" would pass for a picture.
    if is_text(start) and start[:2].isalpha():
        return UNKNOWN_TYPE
    return filetype.guess_mime(start) or UNKNOWN_TYPE


def is_text(start: bytes) -> bool:
    return start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or not BINARY.search(start)


def _store(message: Message, file: Upload) -> Attachment:
    attachment = Attachment(
        organization_id=message.organization_id,
        message=message,
        name=message.conversation.organization.without_cards(shown_name(file)),
        content_type=type_of(start_of(file)),
        size=file.size,
        content_id=file.content_id if isinstance(file, Received) else "",
    )
    attachment.file.save("upload", file)
    return attachment


def shown_name(file: Upload) -> str:
    # A right-to-left override can make "gpj.exe" read as "exe.jpg".
    name = "".join(c for c in file.name or "" if not unicodedata.category(c).startswith("C"))
    return PurePath(name.replace("\\", "/")).name[-MAX_NAME_LENGTH:] or "file"
