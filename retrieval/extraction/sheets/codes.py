"""Takes apart a number format, such as `"R$" #,##0.00;[Red]-"R$" #,##0.00` (ECMA-376, 18.8.31)."""

import operator
import re
from dataclasses import dataclass
from functools import lru_cache

TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE
)
CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)\]")
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}


@dataclass(frozen=True)
class Section:
    """The part of a format for some of the values, such as the negative ones."""

    tokens: tuple[str, ...]
    condition: tuple[str, float] | None

    def accepts(self, value: float) -> bool:
        return not self.condition or COMPARISONS[self.condition[0]](value, self.condition[1])


@lru_cache(maxsize=512)
def sections(code: str) -> list[Section]:
    parts: list[list[str]] = [[]]
    for token in TOKEN.findall(code or "General"):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    return [Section(tuple(tokens), _condition(tokens)) for tokens in parts]


def _condition(tokens: list[str]) -> tuple[str, float] | None:
    found = next(filter(None, map(CONDITION.fullmatch, tokens)), None)
    return (found[1], float(found[2])) if found else None


def literal(token: str) -> str:
    """What a token shows when it stands for no part of the value. Padding and colours show none."""
    if token.startswith('"'):
        return token.strip('"')
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token.startswith(("\\", "_", "*", "[")):
        return {"\\": token[1:], "*": " "}.get(token[0], "")
    return token
