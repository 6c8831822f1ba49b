"""A document's problems are stored as codes, and read in each viewer's language."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from retrieval.extraction import Problem

AFTER_READING = {
    "indexing_failed": _(
        "The text was read but could not be indexed (%(cause)s). Upload it again."
    ),
    "file_search_failed": _("Google File Search did not accept it (%(cause)s). Upload it again."),
}


def describe(problem: dict[str, Any]) -> str:
    if message := AFTER_READING.get(problem["code"]):
        return str(message) % problem["params"]
    return Problem(**problem).message
