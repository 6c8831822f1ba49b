"""Events as CSV in which no cell can run as a formula."""

import csv
import io
import json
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


def as_csv(events: Iterable[Event]) -> str:
    output = io.StringIO()
    rows = ([_cell(getattr(event, column)) for column in COLUMNS] for event in events)
    csv.writer(output).writerows(rows)
    return output.getvalue()


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        # A spreadsheet set to Portuguese splits at semicolons, which would start a new cell.
        return json.dumps(value).replace(";", "\\u003b")
    text = "" if value is None else str(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
