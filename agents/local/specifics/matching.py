"""Whether a text is about the very thing that a customer named."""

from collections.abc import Iterable
from enum import IntEnum

from agents.local.specifics.places import holders_of
from agents.local.specifics.reading import Span, Specifics


class Fit(IntEnum):
    OTHER = 0  # it names others of the kind, and not this one
    SILENT = 1  # it names none of the kind
    SAME = 2


def fit(kind: str, asked: set[str | Span], held: Specifics) -> Fit:
    if any(closeness(kind, value, held) for value in asked):
        return Fit.SAME
    return Fit.OTHER if kind in held else Fit.SILENT


def closeness(kind: str, value: str | Span, held: Specifics) -> float:
    """1 for the thing itself, less for a range or a region that holds it, and 0 for neither."""
    others = held.get(kind, set())
    if value in others or value in _codes_written_apart(kind, value, held):
        return 1
    if isinstance(value, Span):
        asked = value.high if value.low == 0 else value.low
        return 0.5 * any(isinstance(s, Span) and s.low <= asked <= s.high for s in others)
    if kind == "place":
        larger = (1 / step for step, place in enumerate(holders_of(value), 1) if place in others)
        # An article about a state's capital has something to say about the state.
        return next(larger, 0.1 * any(value in holders_of(str(place)) for place in others))
    return 0


def _codes_written_apart(kind: str, value: str | Span, held: Specifics) -> Iterable[str | Span]:
    """ "PN 0420" is "PN-0420", whichever of them the customer typed."""
    if kind.startswith("code:"):
        spaced = ((k.removeprefix("after:"), v) for k, values in held.items() for v in values)
        return [f"{word}{number}" for word, number in spaced]
    code = f"{kind.removeprefix('after:')}{value}"
    return [value] if any(code in values for values in held.values()) else []
