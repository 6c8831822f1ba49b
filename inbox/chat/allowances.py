"""What a visitor and an address may use. An address has room for 200 visitors: an office, say."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from inbox.attachments import Upload
from inbox.chat.visitors import Visitor
from tenants.lib.rates import PrepaidRate, Rate, TooManyRequests

VISITOR_REQUESTS = Rate("chat.visitor.requests", "300/minute")
VISITOR_MESSAGES = Rate("chat.visitor.messages", "30/minute")
VISITOR_KILOBYTES = Rate("chat.visitor.kilobytes", f"{100 * 1024}/hour")
VISITOR_SOCKETS = 10

ADDRESS_REQUESTS = PrepaidRate("chat.address.requests", "12000/minute")
ADDRESS_MESSAGES = PrepaidRate("chat.address.messages", "2000/minute")
ADDRESS_KILOBYTES = Rate("chat.address.kilobytes", f"{1024 * 1024}/hour")
ADDRESS_NEWCOMERS = Rate("chat.address.newcomers", "600/hour")
ADDRESS_SOCKETS = 1000

SOCKET_RETRY_SECONDS = 30

# Counted in the process that holds them, so a crash leaves no count behind.
_open_sockets: Counter[str] = Counter()


def count_request(visitor: Visitor) -> None:
    # The visitor's comes first, so that what they are refused costs their neighbours nothing.
    VISITOR_REQUESTS.spend(visitor.digest)
    ADDRESS_REQUESTS.spend(visitor.address)


def count_message(visitor: Visitor, files: Sequence[Upload]) -> None:
    VISITOR_MESSAGES.spend(visitor.digest)
    if kilobytes := sum(math.ceil(file.size / 1024) for file in files):
        VISITOR_KILOBYTES.spend(visitor.digest, kilobytes)
    if visitor.contact is None:
        ADDRESS_NEWCOMERS.spend(visitor.address)
    ADDRESS_MESSAGES.spend(visitor.address)
    if kilobytes:
        ADDRESS_KILOBYTES.spend(visitor.address, kilobytes)


@contextmanager
def holding_socket(visitor: Visitor) -> Iterator[None]:
    """Call it from the event loop only."""
    most = {visitor.digest: VISITOR_SOCKETS, visitor.address: ADDRESS_SOCKETS}
    if any(_open_sockets[key] >= limit for key, limit in most.items()):
        raise TooManyRequests(SOCKET_RETRY_SECONDS)
    _open_sockets.update(most.keys())
    try:
        yield
    finally:
        for key in most:
            _open_sockets[key] -= 1
            if not _open_sockets[key]:
                del _open_sockets[key]
