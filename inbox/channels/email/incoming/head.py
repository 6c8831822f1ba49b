"""A mail's headers. Reading them is bounded and never fails, so that any mail has a sender."""

import re
from contextlib import suppress
from dataclasses import dataclass
from email.errors import HeaderParseError
from email.header import decode_header
from email.parser import HeaderParser
from email.utils import getaddresses

from inbox.channels.email.incoming.charsets import decode
from inbox.channels.email.limits import MAX_HEAD_BYTES
from tenants.lib.text import storable

LONGEST_HEADER = 4000
LONGEST_SUBJECT = 500
LONGEST_NAME = 200
LONGEST_ADDRESS = 254
REFERENCES_KEPT = 20

END_OF_HEAD = re.compile(rb"\n\r?\n")
# Narrower than the standard allows, since these go back out in the headers of our replies.
MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")
ADDRESS = re.compile(r"[\w!#$%&'*+/=?^`{|}~.-]+@[\w-]+(?:\.[\w-]+)*")
# As in `Ana @ Loja <ana@example.com>`, whose name would pass for the address.
UNQUOTED_NAME = re.compile(r'^([^"<>,\\]*@[^"<>,\\]*)(?=<)')
REPLY_MARKS = re.compile(r"(?:\s*(?:re|res|resp|aw|sv)(?:\[\d+\])?\s?:)+\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Person:
    address: str = ""
    name: str = ""


class Head:
    def __init__(self, raw: bytes) -> None:
        lines = END_OF_HEAD.split(raw[:MAX_HEAD_BYTES].lstrip(), maxsplit=1)[0].splitlines()
        text = "\n".join(map(decode, lines)).removeprefix("\ufeff")
        self._headers = HeaderParser().parsestr(text)

    def __contains__(self, name: str) -> bool:
        return name in self._headers

    def __getitem__(self, name: str) -> str:
        """The topmost, on one line, or "" if there is none."""
        return " ".join(self._headers.get(name, "")[:LONGEST_HEADER].split())

    def count(self, name: str) -> int:
        return len(self._headers.get_all(name, []))

    def length_of(self, name: str) -> int:
        """Of the topmost, before it is cut."""
        return len(self._headers.get(name, ""))

    @property
    def subject(self) -> str:
        return decoded(self["Subject"])[:LONGEST_SUBJECT]

    @property
    def sender(self) -> Person:
        return next(iter(self.people("From") or self.people("Sender")), Person())

    @property
    def correspondent(self) -> Person:
        """Who gets the reply. A shop's contact form names the customer only in Reply-To."""
        sender, wanted = self.sender, self.people("Reply-To")
        if not wanted or sender.address in (each.address for each in wanted):
            return sender
        return wanted[0]

    @property
    def message_id(self) -> str:
        value = self["Message-ID"]
        return next(iter(MESSAGE_ID.findall(value) or MESSAGE_ID.findall(f"<{value}>")), "")

    @property
    def references(self) -> list[str]:
        """The earlier mails of its thread: the first, and the latest in order."""
        parent = MESSAGE_ID.findall(self["In-Reply-To"])[:1]
        earlier = dict.fromkeys(MESSAGE_ID.findall(self._headers.get("References", "")))
        ids = [id for id in earlier if id not in parent] + parent
        return ids[:1] + ids[1:][1 - REFERENCES_KEPT :]

    def people(self, header: str) -> list[Person]:
        try:
            listed = getaddresses([UNQUOTED_NAME.sub(r'"\1" ', self[header])])
        except RecursionError:
            return []
        return [
            Person(address, decoded(name).strip("'\" ")[:LONGEST_NAME])
            for name, typed in listed
            if _is_an_address(address := typed.lower())
        ]


def topic_of(subject: str) -> str:
    """Without "Re:" and the like."""
    marks = REPLY_MARKS.match(subject)
    return subject[marks.end() :] if marks else subject


def _is_an_address(text: str) -> bool:
    is_encoded_word = "=?" in text  # which the next program would decode into something else
    return len(text) <= LONGEST_ADDRESS and bool(ADDRESS.fullmatch(text)) and not is_encoded_word


def decoded(value: str) -> str:
    """A header's encoded words (RFC 2047), as text on one line."""
    with suppress(HeaderParseError):  # a malformed encoded word stays as it came
        value = "".join(_piece(*each) for each in decode_header(value))
    return " ".join(storable(value).split())


def _piece(data: bytes | str, charset: str | None) -> str:
    if isinstance(data, str):
        return data
    # Python hands back the text between encoded words in this codec.
    return decode(data, charset) if charset else data.decode("raw-unicode-escape", "replace")
