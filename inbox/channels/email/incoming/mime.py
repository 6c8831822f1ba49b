"""Sorts a mail's parts into its plain text, its HTML and its files."""

import base64
import html
import mimetypes
import re
from dataclasses import dataclass, field
from email import policy
from email.message import Message
from typing import cast

from inbox.channels.email.incoming.charsets import decode
from inbox.channels.email.incoming.content import File
from tenants.lib.text import bounded_id, storable

SIGNATURES = {
    "application/pgp-signature",
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
}
PAGE_CHARSET = re.compile(rb"<meta[^>]{0,200}charset=[\"']?([\w-]+)", re.IGNORECASE)
AS_IT_CAME = policy.SMTP.clone(refold_source="none")


@dataclass
class Parts:
    plain: str | None = None
    html: str | None = None
    files: list[File] = field(default_factory=list)


def parts_of(part: Message) -> Parts:
    kind, is_multipart = part.get_content_type(), part.get_content_maintype() == "multipart"
    if is_multipart and part.is_multipart():
        children = [parts_of(child) for child in cast(list[Message], part.get_payload())]
        return _alternatives(children) if kind == "multipart/alternative" else _in_turn(children)
    is_attached = part.get_content_disposition() == "attachment" or part.get_filename()
    if kind == "text/html" and not is_attached:
        return Parts(html=_text_of(part))
    # A multipart whose boundary is missing is all there, as text.
    if is_multipart or (kind == "text/plain" and not is_attached):
        return Parts(plain=_unflowed(_text_of(part), part))
    data = _bytes_of(part)
    return Parts(files=[_file(part, data)] if data and kind not in SIGNATURES else [])


def _alternatives(children: list[Parts]) -> Parts:
    plain = next((each.plain for each in children if each.plain is not None), None)
    rich = next((each.html for each in reversed(children) if each.html is not None), None)
    return Parts(plain, rich, [file for each in children for file in each.files])


def _in_turn(children: list[Parts]) -> Parts:
    """Apple Mail cuts the text at each picture, and mailing lists add a part of their own."""
    whole = Parts(files=[file for each in children for file in each.files])
    written = [each for each in children if (each.plain or each.html or "").strip()]
    if all(each.plain is not None for each in written):
        whole.plain = "\n".join(each.plain or "" for each in written)
    if any(each.html for each in written):
        whole.html = "".join(
            each.html or f"<pre>{html.escape(each.plain or '')}</pre>" for each in written
        )
    return whole


def _text_of(part: Message) -> str:
    data = _bytes_of(part)
    in_page = PAGE_CHARSET.search(data[:2048]) if part.get_content_subtype() == "html" else None
    charset = part.get_content_charset() or (in_page[1].decode() if in_page else None)
    return decode(data, charset).replace("\r\n", "\n")


def _unflowed(text: str, part: Message) -> str:
    """RFC 3676: a line that ends in a space goes on in the next one of the same quote depth."""
    if str(part.get_param("format")).lower() != "flowed":
        return text
    is_space_added = str(part.get_param("delsp")).lower() == "yes"
    pieces, open_depth = [], None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        if depth != open_depth or words in ("", "-- "):
            pieces.append("\n" + ">" * depth + " " * bool(depth))
        flows = words.endswith(" ") and words != "-- "
        pieces.append(words[:-1] if flows and is_space_added else words)
        open_depth = depth if flows else None
    return "".join(pieces)[1:]


def _bytes_of(part: Message) -> bytes:
    if not part.is_multipart():
        return cast(bytes, part.get_payload(decode=True) or b"")
    # An attached mail, which the parser has taken apart.
    data = b"".join(
        each.as_bytes(policy=AS_IT_CAME) for each in cast(list[Message], part.get_payload())
    )
    is_encoded = str(part["Content-Transfer-Encoding"]).lower() == "base64"
    return base64.b64decode(data + b"==") if is_encoded else data


def _name_of(part: Message) -> str:
    """Python would take a name that came as raw bytes for UTF-8."""
    headers = Message(policy.default)
    for name, value in part.raw_items():
        headers.set_raw(name, decode(value.encode("ascii", "surrogateescape")))
    return storable(headers.get_filename() or "")


def _file(part: Message, data: bytes) -> File:
    kind = part.get_content_type()
    unnamed = kind.partition("/")[0] + (mimetypes.guess_extension(kind) or "")
    content_id = str(part["Content-ID"] or "").strip("<> ")
    return File(_name_of(part) or unnamed, data, bounded_id(storable(content_id)))
