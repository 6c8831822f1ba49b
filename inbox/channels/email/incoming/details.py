from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Details:
    """What only a mail has. It travels as an `Inbound`'s `details`."""

    message_id: str = ""
    references: list[str] = field(default_factory=list)
    sender: str = ""
    cc: list[str] = field(default_factory=list)
    html: str = ""
    origin: str = ""  # an `Origin`
    report: dict[str, Any] | None = None  # a `Report`
    previous_id: int | None = None  # the conversation that its references lead to
