"""Reads a message as the next step of an earlier request."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from django.conf import settings
from django.utils import translation

from agents.local import templates
from agents.local.intents import COURTESIES, Intent, Remark
from agents.local.requests.plainness import gives_only
from agents.local.requests.request import MOST_TIMES_ASKED, Request
from agents.local.requests.values import is_free_text, values_for
from agents.tools.arguments import asked_for
from agents.tools.wording import asking_to_sign_in, not_found
from tenants.lib.text import fold

CANNOT_SAY = re.compile(
    r"\b(?:(?:nao|n) (?:\w+ )?(?:sei|tenho|lembro|acho|achei|encontr\w+|recebi)|perdi|esqueci"
    r"|(?:don.?t|do not|can.?t|cannot|didn.?t) (?:know|have|remember|find|get)|lost|forgot|no idea)"
)
TAKES_IT_BACK = re.compile(r"^(?:nao|no|deixa|esquece|never ?mind|forget it)\W*(?:\w+\W*){0,2}$")
SIGNED_IN = re.compile(r"\b(?:pronto|feito|entrei|loguei|logad[oa]|login|done|signed|logged)\b")
YES = re.compile(
    r"(?:(?:sim|s|isso|mesmo|pode|confirm\w*|claro|ok|por favor|yes|yeah|yep|y|sure|correct|please"
    r"|go ahead|do it)\b\W*)+"
)


def going_on(earlier: Request, said: str, text: str, remarks: Sequence[Remark]) -> Request | None:
    """`said` is what the AI had just said."""
    earlier, plain = replace(earlier, rest=""), fold(text).strip()
    if _says(said, asking_to_sign_in) and SIGNED_IN.search(plain):
        return earlier
    if _says(said, lambda: templates.confirming(earlier.tool.description, earlier.all_values)):
        return replace(earlier, is_certain=True) if YES.fullmatch(plain) else None
    wanted = next(iter(earlier.missing), None)
    if wanted and _says(said, lambda: templates.asking_for(wanted)):
        return _answering(earlier, wanted, text, remarks)
    # A value that comes late, a corrected one, or the same look-up for another.
    given = values_for(earlier.missing or asked_for(earlier.tool), text)
    is_open = (
        wanted or not earlier.tool.writes or _says(said, lambda: not_found(earlier.all_values))
    )
    if is_open and _is_all_that_is_said(given, text):
        return Request(earlier.tool, earlier.values | given)
    return None


def _answering(
    earlier: Request, wanted: dict[str, str], text: str, remarks: Sequence[Remark]
) -> Request | None:
    given = values_for(earlier.missing, text)
    is_bare = _is_all_that_is_said(given, text)
    if not given and CANNOT_SAY.search(fold(text)):
        return replace(earlier, times_asked=MOST_TIMES_ASKED)
    if is_free_text(wanted):
        is_small_talk = all(each.intent in COURTESIES | {Intent.LEAD_IN} for each in remarks)
        if "?" in text or is_small_talk or TAKES_IT_BACK.search(fold(text)):
            return None
        return Request(earlier.tool, earlier.values | {wanted["name"]: [text]})
    if is_bare or (given and "?" not in text):
        values, is_certain = earlier.values | given, earlier.is_certain and is_bare
        return Request(earlier.tool, values, is_certain=is_certain)
    # A value of the wrong form.
    return earlier if re.search(r"\d", text) and gives_only(text, ()) else None


def _is_all_that_is_said(given: dict[str, list[str]], text: str) -> bool:
    return bool(given) and gives_only(text, (value for each in given.values() for value in each))


def _says(said: str, sentence: Callable[[], str]) -> bool:
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            if " ".join(sentence().split()) in " ".join(said.split()):
                return True
    return False
