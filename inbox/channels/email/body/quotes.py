"""Folds the earlier messages that a reply repeats, and spares one that is forwarded."""

import re

from inbox.channels.email.body.introductions import (
    announces_forward,
    announces_original,
    attribution_at,
    header_fields_at,
)
from inbox.channels.email.body.lines import RULE, Line, fold

TAGS = r"\s*+(?:\[[^\]]*+\]\s*+)*+"
REPLY_SUBJECT = re.compile(TAGS + r"(?:res?|aw|sv)(?:\[\d+\])? ?:", re.I)
FORWARD_SUBJECT = re.compile(TAGS + r"(?:fwd?|enc|rv|wg|tr) ?:", re.I)
ANSWERS_BELOW = re.compile(
    # "Thanks for the answer below" is about ours.
    r"(?<!pela )(?<!pelas )(?<!sua )(?<!suas )(?<!your )(?<!for the )"
    r"\b(?:respostas?|respondi|respondo|coment[aá]rios|answers?|answered|replies|responses|comments"
    r"|(?:minhas?|meus|my) \w+(?= (?:in-?line|em|in) ?))\b[^.?!]{0,40}"
    r"\b(?:abaixo|below|in-?line|(?:em|a|in) (?:azul|vermelho|negrito|blue|red|bold))\b"
    r"|\b(?:ver|vejam?|vide|see) (?:abaixo,? |below,? )?(?:in-?line"
    r"|(?:em|in) (?:azul|vermelho|blue|red))\b",
    re.I,
)


def fold_quotes(lines: list[Line], subject: str) -> int:
    """Returns where somebody else's words start to be kept, or else the number of lines."""
    is_reply, is_forward = bool(REPLY_SUBJECT.match(subject)), bool(FORWARD_SUBJECT.match(subject))
    last_written = max((at for at, line in enumerate(lines) if _is_written(line)), default=-1)
    has_attribution = False
    previous: Line | None = None
    at = 0
    while at < len(lines):
        line = lines[at]
        if not line.words or line.is_folded:
            line.is_folded |= line.is_quote
            at += 1
            continue
        if announces_forward(line) or (is_forward and line.is_quote):
            return _keep_forward(lines, at)
        attribution = attribution_at(lines, at)
        quote_start = _next_with_words(lines, attribution.end) if attribution else at
        if quote_start < len(lines) and lines[quote_start].is_quote:
            if is_forward:
                return at
            end = _quote_end(lines, quote_start)
            has_attribution |= attribution is not None
            # People also mark an error message or a passage from a page as a quote.
            is_introduced = previous is not None and previous.words.endswith(":")
            is_pasted = is_introduced or (not is_reply and end <= last_written)
            if has_attribution or not is_pasted:
                fold(lines[at:end])
            at, previous = end, None
        elif (attribution and attribution.is_certain) or _opens_history(lines, at, is_reply):
            if is_forward or _is_history_wanted(lines[:at], is_reply):
                return at
            fold(lines[at:])
            if previous and RULE.fullmatch(previous.words):
                previous.is_folded = True
            break
        else:
            at, previous = at + 1, line
    return len(lines)


def _opens_history(lines: list[Line], at: int, is_reply: bool) -> bool:
    """Outlook and its like mark only where the earlier message starts."""
    if announces_original(lines[at]):
        return True
    fields = header_fields_at(lines, at)
    # A site's contact form lists a sender, a date and a subject too, but no recipient.
    return bool(fields) and (is_reply or {"sent", "other"} <= fields)


def _is_history_wanted(above: list[Line], is_reply: bool) -> bool:
    written = " ".join(line.words for line in above if _is_written(line))
    is_bare_forward = not is_reply and not any(map(str.isalnum, written))
    return is_bare_forward or bool(ANSWERS_BELOW.search(written))


def _keep_forward(lines: list[Line], start: int) -> int:
    # Apple Mail marks a forwarded message as a quote.
    body = _next_with_words(lines, start + 1)
    if lines[start].is_quote or (body < len(lines) and lines[body].is_quote):
        for line in lines[start:]:
            line.unquote()
    return start


def _is_written(line: Line) -> bool:
    return bool(line.words) and not line.is_quote


def _next_with_words(lines: list[Line], start: int) -> int:
    return next((at for at in range(start, len(lines)) if lines[at].words), len(lines))


def _quote_end(lines: list[Line], start: int) -> int:
    return next((at for at in range(start, len(lines)) if _is_written(lines[at])), len(lines))
