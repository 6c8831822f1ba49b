import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import retrieval

SOURCE_ROOT = Path(retrieval.__file__).parent.parent


@dataclass(frozen=True)
class Fix:
    """The code that upholds a rule, and what it must do."""

    code: Callable[..., Any]
    advice: str

    @property
    def place(self) -> str:
        code = inspect.unwrap(self.code)
        _lines, number = inspect.getsourcelines(code)
        return f"{Path(inspect.getfile(code)).relative_to(SOURCE_ROOT)}:{number}"


@dataclass(frozen=True)
class Violation:
    description: str
    fix: Fix


class Inconclusive(Exception):
    """A positive control failed, so the probe's silence would prove nothing."""


def control(holds: object, failure: str) -> None:
    if not holds:
        raise Inconclusive(failure)
