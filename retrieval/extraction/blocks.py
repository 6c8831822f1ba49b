"""What reading a file yields, whatever its format."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Block:
    """A paragraph, a list, a table row or a record, as plain text."""

    text: str
    headings: tuple[str, ...] = ()
    page: int | None = None
    # A FAQ entry or a CSV row stands alone: it never shares a passage with its neighbours.
    is_record: bool = False
