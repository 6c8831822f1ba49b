"""Files to and from WhatsApp."""

import mimetypes
import secrets
from typing import Any
from urllib.parse import quote, urlsplit

from django.conf import settings

from inbox.attachments import MAX_ATTACHED_BYTES, UNKNOWN_TYPE
from inbox.channels.adapter import CallFailed, Credentials
from inbox.channels.whatsapp import graph
from inbox.models import Attachment, Delivery
from inbox.outbox.outcomes import Problem
from inbox.outbox.queue import FILE_SECONDS
from tenants.lib.http import TooLong

MEGABYTE = 1024 * 1024
META_API_HOST = "graph.facebook.com"
META_FILE_DOMAINS = (".fbsbx.com", ".fbcdn.net", ".facebook.com", ".whatsapp.net")
# WhatsApp plays or shows these, up to a size. Anything else goes as a document.
KINDS = {
    "image": ({"image/jpeg", "image/png"}, 5 * MEGABYTE),
    "audio": ({"audio/aac", "audio/amr", "audio/mpeg", "audio/mp4", "audio/ogg"}, 16 * MEGABYTE),
    "video": ({"video/mp4", "video/3gpp"}, 16 * MEGABYTE),
}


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
            raise CallFailed(Delivery.FAILED, Problem.FILE, failure.outcome.code) from None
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
        return graph.fetch(
            credentials, "GET", url, seconds=FILE_SECONDS, max_bytes=MAX_ATTACHED_BYTES
        )
    except CallFailed as failure:
        if isinstance(failure.__cause__, TooLong):
            raise CallFailed(Delivery.FAILED, Problem.FILE) from None
        raise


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
    boundary, file_type = secrets.token_hex(16), _type_of(attachment)
    opening = f"--{boundary}\r\nContent-Disposition: form-data; name="
    head = (
        f'{opening}"messaging_product"\r\n\r\nwhatsapp\r\n'
        f'{opening}"type"\r\n\r\n{file_type}\r\n'
        f'{opening}"file"; filename="{quote(attachment.name, safe="")}"\r\n'
        f"Content-Type: {file_type}\r\n\r\n"
    )
    try:
        with attachment.file.open("rb") as file:
            body = head.encode() + file.read() + f"\r\n--{boundary}--\r\n".encode()
    except OSError:
        raise CallFailed(Delivery.FAILED, Problem.FILE) from None
    return body, f"multipart/form-data; boundary={boundary}"


def _type_of(attachment: Attachment) -> str:
    """Text has no signature in its bytes, and WhatsApp takes it only as text/plain."""
    if attachment.content_type != UNKNOWN_TYPE:
        return attachment.content_type
    named = mimetypes.guess_type(attachment.name)[0] or UNKNOWN_TYPE
    return "text/plain" if named.startswith("text/") else named
