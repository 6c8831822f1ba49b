"""Turns a mail's bytes into text."""

import codecs

import webencodings

from tenants.lib.text import storable

# What mail that names no charset is written in, where people speak Portuguese or English.
UNDECLARED = ("utf-8", "cp1252")


def decode(data: bytes, charset: str | None = None) -> str:
    return storable(data.decode(_declared(charset or "") or _guess(data), "replace"))


def _declared(charset: str) -> str | None:
    """Mail programs name charsets as browsers do, where "iso-8859-1" has “ and €."""
    if charset.lower() == "us-ascii":  # the default of programs that never looked
        return None
    encoding = webencodings.lookup(charset)
    if encoding and encoding.name not in ("replacement", "x-user-defined"):
        return str(encoding.codec_info.name)
    try:
        b"\xff".decode(charset, "replace")  # some of Python's codecs are no charsets
    except (LookupError, ValueError):
        return None
    return codecs.lookup(charset).name


def _guess(data: bytes) -> str:
    if data.isascii():
        return "ascii"
    import chardet  # here, since it is slow to load and each mail is read by a new process

    return chardet.detect(data, include_encodings=UNDECLARED)["encoding"] or "utf-8"
