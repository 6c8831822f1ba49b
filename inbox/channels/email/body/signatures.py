"""Folds closings, signatures and legal notices, and keeps whatever is said after them."""

import re
from itertools import groupby

from inbox.channels.email.body.lines import RULE, Line, fold
from inbox.channels.email.body.signature_lines import (
    CLOSING,
    GREETING,
    LONGEST,
    OCCUPATION,
    POSTSCRIPT,
    is_card_line,
    is_device_note,
    is_legal_notice,
    is_name,
    is_senders_name,
    says_something,
)

MOST_LINES = 20
# Then the name and address at the end are what the mail is for.
GIVES_DETAILS = re.compile(
    r"\b(?:seguem?|abaixo|aqui (?:est|v)\w+|here (?:is|are)|below)\b[^.?!]{0,30}"
    r"\b(?:dados|endere[cç]o|telefone|contato|details|address|phone)\b",
    re.I,
)


def fold_signatures(lines: list[Line], sender_name: str) -> None:
    has_spoken = False
    for is_quote, group in groupby(lines, lambda line: line.is_quote or line.is_folded):
        if not is_quote:
            passage = list(group)
            _fold_notices(passage, has_spoken)
            written = [line for line in passage if line.words and not line.is_folded]
            if not any(GIVES_DETAILS.search(line.words) for line in written):
                has_spoken = _fold_sign_offs(written, sender_name, has_spoken)


def _fold_notices(lines: list[Line], has_spoken: bool) -> None:
    fold(line for line in lines if is_device_note(line.words))
    rule: list[Line] = []
    for is_text, group in groupby(lines, _is_text):
        paragraph = list(group)
        if not is_text:
            rule = paragraph
        elif has_spoken and is_legal_notice(" ".join(line.words for line in paragraph)):
            fold([*rule, *paragraph])
        else:
            has_spoken = True


def _is_text(line: Line) -> bool:
    return bool(line.words) and not RULE.fullmatch(line.words)


def _fold_sign_offs(lines: list[Line], sender_name: str, has_spoken: bool) -> bool:
    """Returns whether anything more than a greeting has been kept so far."""
    at = 0
    while at < len(lines):
        # After a colon come details that the writer means to give.
        is_announced = at > 0 and lines[at - 1].words.endswith(":") and not lines[at - 1].is_folded
        rest = lines[at : at + MOST_LINES]
        size = 0 if is_announced else _signature_size(rest, sender_name, has_spoken)
        # Thanks may be all that a mail says.
        is_message = size > 0 and not has_spoken and _is_thanks(rest[0])
        fold(rest[1 if is_message else 0 : size])
        has_spoken |= not rest[0].is_folded and not GREETING.fullmatch(rest[0].words[:LONGEST])
        at += size or 1
    return has_spoken


def _signature_size(lines: list[Line], sender_name: str, has_spoken: bool) -> int:
    first, *rest = lines
    # A message is sometimes typed inside the signature's box, with nothing above it.
    if has_spoken and (first.raw == "-- " or first.is_in_signature):
        return _marked_size(lines)
    if first.words == "--":
        size = _card_size(rest, sender_name)
        return size + 1 if size or not rest or _closing(rest[0], sender_name) else 0
    if closing := _closing(first, sender_name):
        is_signed = bool(closing["name"] or (rest and is_name(rest[0].words, sender_name)))
        if closing["thanks"] and not (closing["name"] or _signs_thanks(lines, sender_name)):
            return 0
        size = _card_size(rest, sender_name)
        # "Best" with neither a comma nor a name may be an answer.
        return size + 1 if is_signed or size or (has_spoken and not rest) else 0
    # With no occupation, a name above an address may be where a parcel should go.
    is_named = has_spoken and is_senders_name(first.words, sender_name)
    if is_named and any(OCCUPATION.search(line.words) for line in rest[:2]):
        size = _card_size(rest, sender_name)
        return size and size + 1
    return _card_size(lines, sender_name) if first.is_in_signature else 0


def _signs_thanks(lines: list[Line], sender_name: str) -> bool:
    """Thanks also come in mid-mail, where a line in capitals need not be a name."""
    thanks, *rest = lines
    if not rest or not is_name(rest[0].words, sender_name):
        return False
    is_plain = thanks.words.endswith(",") or is_senders_name(rest[0].words, sender_name)
    return is_plain or _card_size(rest, sender_name) > 1


def _marked_size(lines: list[Line]) -> int:
    for size, line in enumerate(lines):
        has_left = size > 0 and lines[size - 1].is_in_signature and not line.is_in_signature
        if has_left or says_something(line.words):
            return size
    return len(lines)


def _card_size(lines: list[Line], sender_name: str) -> int:
    size = 0
    for at, line in enumerate(lines):
        if POSTSCRIPT.match(line.words) or _is_thanks(line):
            break
        if is_card_line(line.words, sender_name) or (at == 0 and is_name(line.words, sender_name)):
            size = at + 1
        # A few short lines of any kind may lie between two that are plainly a card's.
        elif at > size + 2 or at == 0 or not _is_label(line.words):
            break
    return size


def _is_label(words: str) -> bool:
    return len(words.split()) <= 4 and words[-1] not in ".!:" and not says_something(words)


def _closing(line: Line, sender_name: str) -> re.Match[str] | None:
    found = CLOSING.fullmatch(line.words) if len(line.words) <= LONGEST else None
    if not found or not found["name"]:
        return found
    # In "Thanks, John" the name may be the operator's, and "Best Buy" is no closing.
    is_sure = not found["thanks"] and "," in line.words and is_name(found["name"], sender_name)
    return found if is_sure or is_senders_name(found["name"], sender_name) else None


def _is_thanks(line: Line) -> bool:
    found = CLOSING.fullmatch(line.words[:LONGEST])
    return bool(found and found["thanks"])
