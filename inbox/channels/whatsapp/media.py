"""Files to and from WhatsApp."""

import hashlib
import re
import secrets
from base64 import b64encode
from pathlib import PurePath
from typing import Any
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from inbox.attachments import (
    MAX_ATTACHED_BYTES,
    SIGNATURE_BYTES,
    UNKNOWN_TYPE,
    Upload,
    is_text,
    shown_name,
    start_of,
    type_of,
)
from inbox.channels.adapter import CallFailed, Credentials
from inbox.channels.whatsapp import graph
from inbox.models import Attachment, Delivery
from inbox.outbox.outcomes import Problem
from inbox.outbox.queue import FILE_SECONDS
from tenants.errors import Refused
from tenants.lib.http import TooLong

MEGABYTE = 1024 * 1024
META_API_HOST = "graph.facebook.com"
META_FILE_DOMAINS = (".fbsbx.com", ".fbcdn.net", ".facebook.com", ".whatsapp.net")
# WhatsApp plays or shows these, up to a size. Other files go as documents.
KINDS = {
    "image": ({"image/jpeg", "image/png"}, 5 * MEGABYTE),
    "audio": ({"audio/aac", "audio/amr", "audio/mpeg", "audio/mp4", "audio/ogg"}, 16 * MEGABYTE),
    "video": ({"video/mp4", "video/3gpp"}, 16 * MEGABYTE),
}
OFFICE = "application/vnd.openxmlformats-officedocument"
DOCUMENTS = {
    ".txt": "text/plain",
    ".pdf": "application/pdf",
    ".doc": "application/msword",
    ".xls": "application/vnd.ms-excel",
    ".ppt": "application/vnd.ms-powerpoint",
    ".docx": f"{OFFICE}.wordprocessingml.document",
    ".xlsx": f"{OFFICE}.spreadsheetml.sheet",
    ".pptx": f"{OFFICE}.presentationml.presentation",
}
# How Office's files begin, when their first bytes do not say which program made them.
OFFICE_CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

# The other codecs that an Ogg file may hold. WhatsApp plays none of them.
NOT_OPUS = re.compile(rb"vorbis|FLAC|Speex|theora")


def check(file: Upload, wanted: str = "") -> None:
    """`wanted` is the kind that a template's header needs."""
    name = shown_name(file)
    file_type = _upload_type(name, start_of(file))
    kind, limit = next(
        ((kind, limit) for kind, (types, limit) in KINDS.items() if file_type in types),
        ("document", MAX_ATTACHED_BYTES),
    )
    if kind == "document" and file_type not in DOCUMENTS.values():
        message = _(
            "WhatsApp does not take files like “%(name)s”. It takes JPEG and PNG pictures, "
            "PDF, text, Word, Excel and PowerPoint files, MP4 video, "
            "and MP3, OGG (Opus) or M4A audio."
        )
    elif file.size > limit:
        message = _("“%(name)s” is too large for WhatsApp, which takes %(limit)d MB of this kind.")
    elif wanted and wanted != kind:
        message = _("“%(name)s” is not the kind of file that this template needs.")
    else:
        return
    raise Refused(
        "file_not_accepted", message % {"name": name, "limit": limit // MEGABYTE}, "files"
    )


def _upload_type(name: str, start: bytes) -> str:
    """WhatsApp takes XML, CSV and any other text only as text/plain. The name is kept."""
    by_name = DOCUMENTS.get(PurePath(name).suffix.lower(), "")
    if by_name.startswith("application/") and start.startswith(OFFICE_CONTAINERS):
        return by_name
    file_type = type_of(start)
    if file_type == "audio/ogg" and NOT_OPUS.search(start[:64]):
        return UNKNOWN_TYPE
    return "text/plain" if file_type == UNKNOWN_TYPE and is_text(start) else file_type


def kind_of(attachment: Attachment) -> str:
    for kind, (types, limit) in KINDS.items():
        if attachment.content_type in types and attachment.size <= limit:
            return kind
    return "document"


def upload(
    credentials: Credentials, attachment: Attachment, caption: str
) -> tuple[str, dict[str, Any]]:
    """Returns the type of the message that carries it, and that message's content."""
    body, content_type = _form(attachment)
    path = f"{credentials.external_id}/media"
    try:
        media_id = graph.post(credentials, path, body, content_type, FILE_SECONDS)["id"].text()
    except CallFailed as failure:
        if failure.outcome.status == Delivery.UNKNOWN:  # the customer has seen nothing yet
            raise CallFailed(Delivery.PENDING, Problem(failure.outcome.problem)) from None
        if failure.outcome.problem == Problem.REFUSED:
            raise CallFailed(
                Delivery.FAILED, Problem.FILE, failure.outcome.code, details=failure.outcome.details
            ) from None
        raise
    if not media_id:
        raise CallFailed(Delivery.PENDING, Problem.OUTAGE)
    kind = kind_of(attachment)
    name = attachment.name if kind == "document" else ""
    content = {"id": media_id, "caption": caption, "filename": name}
    return kind, {key: value for key, value in content.items() if value}


def download(credentials: Credentials, media_id: str) -> bytes:
    described = graph.get(credentials, quote(media_id, safe=""))
    if (described["file_size"].number(2**63) or 0) > MAX_ATTACHED_BYTES:
        raise CallFailed(Delivery.FAILED, Problem.FILE)
    url = described["url"].text()
    if not may_see_token(url, settings.WHATSAPP_API_BASE_URL):
        raise CallFailed(Delivery.FAILED, Problem.REFUSED)
    try:
        content = graph.fetch(
            credentials, "GET", url, seconds=FILE_SECONDS, max_bytes=MAX_ATTACHED_BYTES
        )
    except CallFailed as failure:
        if isinstance(failure.__cause__, TooLong):
            raise CallFailed(Delivery.FAILED, Problem.FILE) from None
        raise
    digest = hashlib.sha256(content).digest()
    if described["sha256"].text() not in ("", digest.hex(), b64encode(digest).decode()):
        raise CallFailed(Delivery.PENDING, Problem.OUTAGE)  # damaged on the way
    return content


def may_see_token(url: str, base_url: str) -> bool:
    """The API's own server, and Meta's file servers only if that is Meta's."""
    try:
        given, base = urlsplit(url), urlsplit(base_url)
    except ValueError:
        return False
    if (given.scheme, given.netloc) == (base.scheme, base.netloc):
        return True
    is_plain = given.scheme == "https" and given.netloc == given.hostname
    return base.hostname == META_API_HOST and is_plain and given.netloc.endswith(META_FILE_DOMAINS)


def _form(attachment: Attachment) -> tuple[bytes, str]:
    try:
        with attachment.file.open("rb") as file:
            content = file.read()
    except OSError:
        raise CallFailed(Delivery.FAILED, Problem.FILE) from None
    boundary = secrets.token_hex(16)
    file_type = _upload_type(attachment.name, content[:SIGNATURE_BYTES])
    opening = f"--{boundary}\r\nContent-Disposition: form-data; name="
    head = (
        f'{opening}"messaging_product"\r\n\r\nwhatsapp\r\n'
        f'{opening}"type"\r\n\r\n{file_type}\r\n'
        f'{opening}"file"; filename="{quote(attachment.name, safe="")}"\r\n'
        f"Content-Type: {file_type}\r\n\r\n"
    )
    body = head.encode() + content + f"\r\n--{boundary}--\r\n".encode()
    return body, f"multipart/form-data; boundary={boundary}"
