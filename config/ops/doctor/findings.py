from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "warning", "problem"]
    topic: str
    text: str  # unless all is well, it ends with what to do


Findings = Iterator[Finding]


def ok(topic: str, text: str) -> Finding:
    return Finding("ok", topic, text)


def warning(topic: str, text: str) -> Finding:
    return Finding("warning", topic, text)


def problem(topic: str, text: str) -> Finding:
    return Finding("problem", topic, text)


def first_line(error: BaseException) -> str:
    return str(error).partition("\n")[0].rstrip(".") or type(error).__name__


def some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")
