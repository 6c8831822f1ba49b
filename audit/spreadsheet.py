"""Events as CSV in which no cell can run as a formula."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any

from audit.models import Event

COLUMNS = [
    "id",
    "created_at",
    "action",
    "actor_kind",
    "actor_id",
    "target_type",
    "target_id",
    "request_id",
    "data",
]
HEADER = ",".join(COLUMNS) + "\r\n"
# Where a cell starts, or would in a spreadsheet that splits at semicolons or tabs.
BEFORE_A_FORMULA = re.compile(r'(^|[;\t\r\n])(?=[\s"]*[=+\-@])')


def as_csv(events: Iterable[Event]) -> str:
    output = io.StringIO()
    rows = ([_cell(getattr(event, column)) for column in COLUMNS] for event in events)
    csv.writer(output).writerows(rows)
    return output.getvalue()


def as_text(text: str) -> str:
    """What someone typed, marked so that a spreadsheet shows it and does not run it."""
    return BEFORE_A_FORMULA.sub(r"\1'", text)


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        # A spreadsheet set to Portuguese splits at semicolons, which would start a new cell.
        return json.dumps(value).replace(";", "\\u003b")
    return "" if value is None else as_text(str(value))
