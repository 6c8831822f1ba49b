"""Headers are read outside the sandbox, where an error would hold up a whole mailbox."""

import encodings.aliases
import json
from dataclasses import asdict

from hypothesis import given, settings
from hypothesis import strategies as st

from inbox.channels.email.incoming.reading import read_withheld
from tenants.lib.text import storable

CHARSETS = [
    *sorted(set(encodings.aliases.aliases.values())),
    "idna",
    "punycode",
    "undefined",
    "é",
    "unicode_escape",
]
ENCODED_WORD = st.builds(
    lambda charset, kind, text: f"=?{charset}?{kind}?{text}?=".encode(),
    st.sampled_from(CHARSETS),
    st.sampled_from("qb"),
    st.sampled_from(["=FF=00=D8", "2AA", "w6k=", "=", "\\ud800", "\\x", "é", "a-=E9", "+2AA-"]),
)
MARKS = st.sampled_from(
    [b"<", b">", b"@", b'"', b"(", b")", b":", b";", b",", b"\\u", b"a@b.example", b" ", b"\n "]
)
VALUE = st.lists(ENCODED_WORD | MARKS | st.binary(max_size=4), max_size=8).map(b"".join)
NAMES = st.sampled_from([b"From", b"Reply-To", b"Cc", b"Subject", b"Message-ID", b"References"])


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.dictionaries(NAMES, VALUE))
def test_any_headers_make_an_event_that_can_be_stored(headers):
    raw = b"".join(b"%s: %s\r\n" % each for each in headers.items())
    (event,) = read_withheld(raw, 0).events
    text = json.dumps(asdict(event), ensure_ascii=False)
    assert text == storable(text) and "\\u0000" not in text.replace("\\\\", "")
