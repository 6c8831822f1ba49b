"""A row's place in a list, as whole numbers that ascend whichever way the list runs.

The same numbers are the cursor of the next page, and what the browser sorts a changed row by.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db.models import BigIntegerField, F, Func, QuerySet, Value
from django.db.models.lookups import GreaterThan, LessThan

from inbox.models import Conversation

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)
MOMENTS = {"last_message_at", "waiting_since", "sla_due_at"}


@dataclass(frozen=True)
class Order:
    fields: tuple[str, ...]
    sign: int

    def sort(self, rows: QuerySet[Conversation]) -> QuerySet[Conversation]:
        return rows.order_by(*(name if self.sign > 0 else f"-{name}" for name in self.fields))

    def place_of(self, row: Conversation) -> list[int]:
        values = {name: getattr(row, name) for name in self.fields}
        return [
            self.sign * ((value - EPOCH) // MICROSECOND if name in MOMENTS else value)
            for name, value in values.items()
        ]

    def after(self, rows: QuerySet[Conversation], place: Sequence[int]) -> QuerySet[Conversation]:
        """Raises ValueError or OverflowError for a place that no row of this order could have."""
        values = [
            Value(EPOCH + self.sign * n * MICROSECOND if name in MOMENTS else self.sign * n)
            for name, n in zip(self.fields, place, strict=True)
        ]
        beyond = GreaterThan if self.sign > 0 else LessThan
        return rows.filter(beyond(_row(*map(F, self.fields)), _row(*values)))


def _row(*columns: Any) -> Func:
    # One row comparison is one index range, where a chain of ORs would be a scan.
    return Func(*columns, function="ROW", output_field=BigIntegerField())


NEWEST = Order(("last_message_at", "id"), -1)
LONGEST_WAITING = Order(("priority_rank", "waiting_since", "id"), 1)
SOONEST_DUE = Order(("sla_due_at", "id"), 1)
