from typing import Any

from tenants.lib.text import bounded_id, storable


class LenientJson:
    """JSON that another service sent. What is missing or of the wrong type reads as empty."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "LenientJson":
        return LenientJson(self.value.get(key) if isinstance(self.value, dict) else None)

    def each(self) -> list["LenientJson"]:
        return [LenientJson(item) for item in self.value] if isinstance(self.value, list) else []

    def first(self) -> "LenientJson":
        return next(iter(self.each()), LenientJson(None))

    def text(self, limit: int | None = None) -> str:
        is_text = isinstance(self.value, str | int | float)
        return storable(str(self.value)).strip()[:limit] if is_text else ""

    def id(self) -> str:
        return bounded_id(self.text())

    def number(self, below: int = 2**31) -> int | None:
        text = self.text(20)
        return int(text) if text.isdecimal() and int(text) < below else None
