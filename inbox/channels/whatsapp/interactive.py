"""Choices as reply buttons, or as a list when they are too many for buttons."""

import re
from typing import Any

import regex
from django.utils import translation
from django.utils.translation import gettext as _

from inbox.answers.offers import Offer
from inbox.ratings import scale

MOST_BUTTONS = 3
LONGEST_BODY = 1024
LONGEST_ID = 200
LONGEST_BUTTON = 20
LONGEST_ROW = 24
LONGEST_DESCRIPTION = 72
# A tap brings back its id, so that holds the whole label, of which a title may show only the start.
OUR_ID = re.compile(r"balcao:choice:\d+:(.+)", re.DOTALL)


def to_send(offer: Offer, text: str) -> dict[str, Any] | None:
    """None if it does not fit. The body goes on listing the labels, since titles are so short."""
    labels = [*offer.labels, offer.refusal]
    ids = [_id(number, label) for number, label in enumerate(labels, 1)]
    if _length(text) > LONGEST_BODY or max(map(_length, ids)) > LONGEST_ID:
        return None
    # Meta refuses two equal titles, and the numbers keep shortened ones apart.
    titles = [*(f"{n}. {label}" for n, label in enumerate(offer.labels, 1)), offer.refusal]
    if len(ids) <= MOST_BUTTONS:
        buttons = [_button(id, title) for id, title in zip(ids, titles, strict=True)]
        return {"type": "button", "body": {"text": text}, "action": {"buttons": buttons}}
    rows = [_row(*each) for each in zip(ids, titles, labels, strict=True)]
    with translation.override(offer.language):
        return _list(text, _("See the options"), rows)


def stars(text: str, language: str) -> dict[str, Any]:
    """The request for a rating. A tap arrives as that many stars."""
    with translation.override(language):
        rows = [
            {"id": _id(n, scale.STAR * n), "title": scale.STAR * n, "description": label}
            for n, label in scale.labels().items()
        ]
        return _list(text, _("Give a rating"), rows)


def label_of(id: str) -> str:
    """Empty for a button that another program sent."""
    return ours[1] if (ours := OUR_ID.fullmatch(id)) else ""


def _id(number: int, label: str) -> str:
    return f"balcao:choice:{number}:{label}"


def _list(text: str, button: str, rows: list[dict[str, str]]) -> dict[str, Any]:
    action = {"button": _cut(button, LONGEST_BUTTON), "sections": [{"rows": rows}]}
    return {"type": "list", "body": {"text": text}, "action": action}


def _button(id: str, title: str) -> dict[str, Any]:
    return {"type": "reply", "reply": {"id": id, "title": _cut(title, LONGEST_BUTTON)}}


def _row(id: str, title: str, label: str) -> dict[str, str]:
    row = {"id": id, "title": _cut(title, LONGEST_ROW)}
    return row if row["title"] == title else row | {"description": _cut(label, LONGEST_DESCRIPTION)}


def _cut(text: str, limit: int) -> str:
    if _length(text) <= limit:
        return text
    ends = [each.end() for each in regex.finditer(r"\X", text)]  # never inside an emoji
    end = max((end for end in ends if _length(text[:end]) < limit), default=0)
    return f"{text[:end].rstrip()}…"


def _length(text: str) -> int:
    """In UTF-16, where an emoji counts twice: Meta does not say how it counts."""
    return len(text.encode("utf-16-le")) // 2
