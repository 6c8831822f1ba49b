"""The tools' arguments, read leniently: small models send null, or a list as a string.

A good answer or a handoff is not worth failing for them.
"""

import re
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator

ReasonName = Literal["CUSTOMER_REQUEST", "FRUSTRATION", "NO_ANSWER", "NEEDS_ACTION"]
PriorityName = Literal["low", "normal", "high", "urgent"]


def _passage_numbers(value: object) -> list[int]:
    items = value if isinstance(value, list) else [value]
    text = " ".join(str(item.get("id") if isinstance(item, dict) else item) for item in items)
    words = re.split(r"""[\s,;#\[\]()"']+""", text)
    return [int(float(word)) for word in words if re.fullmatch(r"\d{1,6}(\.0)?", word)]


def _priority(value: object) -> str:
    name = str(value).strip(" \"'").lower()
    return name if name in get_args(PriorityName) else "normal"


PassageNumbers = Annotated[list[int], BeforeValidator(_passage_numbers)]
Reason = Annotated[ReasonName, BeforeValidator(lambda value: str(value).strip().upper())]
Summary = Annotated[str, BeforeValidator(lambda value: value or "")]
HandoffPriority = Annotated[PriorityName, BeforeValidator(_priority)]
