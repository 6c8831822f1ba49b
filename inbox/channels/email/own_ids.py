"""The Message-ID of our own mail, which holds its dispatch's reference."""

import re
from uuid import UUID, uuid4

# Some providers replace the Message-ID, and a bounce then still quotes this header.
REFERENCE_HEADER = "X-Balcao-Reference"
# Starts the id of a thread that the team began. A customer's is a Message-ID or a hash.
OUR_THREAD = "ours:"
_OURS = r"<?balcao\.([0-9a-f]{32})@"
_QUOTED = re.compile(rf"(?:Message-ID|{REFERENCE_HEADER}):\s{{0,20}}{_OURS}", re.IGNORECASE)


def message_id_for(reference: str, domain: str) -> str:
    return f"<balcao.{UUID(reference).hex}@{domain}>"


def new_thread_id() -> str:
    return OUR_THREAD + uuid4().hex


def is_begun_by_us(thread_id: str) -> bool:
    return thread_id.startswith(OUR_THREAD)


def reference_in(message_id: str) -> str:
    return _as_reference(re.match(_OURS, message_id))


def reference_quoted_in(text: str) -> str:
    return _as_reference(_QUOTED.search(text))


def _as_reference(match: re.Match[str] | None) -> str:
    return str(UUID(match[1])) if match else ""
