"""The shades that a page needs of an organization's colour, all of them readable."""

from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from coloraide import Color

# WCAG asks 4.5 for text, and rounding to hexadecimal may cost a little.
READABLE = 4.6
STEPS = 50
# A fill with less contrast than this needs an edge to be told from the page.
VISIBLE = 1.5
# From static/css/tokens.css: the page, the shaded parts of it, and what text is moved towards.
SCHEMES = {"light": ("#fff", "#f0f2f2", "black"), "dark": ("#151b1a", "#222a29", "white")}


@lru_cache(maxsize=256)
def palette_of(colour: str) -> dict[str, dict[str, str]]:
    """The values of the `--primary` properties, by colour scheme. Empty for the usual colour."""
    if not colour:
        return {}
    from coloraide import Color  # here, since only the web process needs it

    own = Color(f"#{colour.removeprefix('#')}")
    return {name: _shades(own, *map(Color, scheme)) for name, scheme in SCHEMES.items()}


def _shades(own: "Color", surface: "Color", sunken: "Color", extreme: "Color") -> dict[str, str]:
    behind, text = sorted(map(own.new, ("black", "white")), key=own.contrast)
    soft = _mix(surface, own, 0.1)
    inks = (_mix(own, extreme, step / STEPS) for step in range(STEPS + 1))
    ink = next(each for each in inks if min(map(each.contrast, (soft, sunken))) >= READABLE)
    line = _mix(surface, ink, 0.35)
    shades = {
        "primary": own,
        "on-primary": text,
        "primary-hover": _mix(own, behind, 0.15),
        "primary-ink": ink,
        "primary-soft": soft,
        "primary-line": line,
        "primary-edge": own if own.contrast(surface) >= VISIBLE else line,
    }
    return {name: shade.to_string(hex=True) for name, shade in shades.items()}


def _mix(one: "Color", other: "Color", share: float) -> "Color":
    return one.mix(other, share, space="srgb")
