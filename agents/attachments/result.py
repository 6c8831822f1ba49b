from dataclasses import dataclass

from inbox.models.attachment import TextStatus
from tenants.lib.text import storable

MAX_CHARACTERS = 16_000


@dataclass(frozen=True)
class Result:
    """What reading one file came to."""

    status: str  # a `TextStatus`, or "" for a file that turned out to be a video
    text: str | None = None
    was_seen: bool = False


def result_of(text: str, *, was_seen: bool = False) -> Result:
    text = storable(text[:MAX_CHARACTERS]).strip()
    return Result(TextStatus.READY, text, was_seen) if text else Result(TextStatus.EMPTY)
