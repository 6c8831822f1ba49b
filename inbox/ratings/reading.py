"""Finds the rating in what a customer wrote after being asked for one, in Portuguese or English."""

import re
import unicodedata
from dataclasses import dataclass

from inbox.models.conversation import MAX_COMMENT_LENGTH
from inbox.ratings.remarks import BETWEEN_CLAUSES, is_remark
from tenants.lib.text import fold

SPELT = {
    word: number
    for number, words in enumerate(
        ["um uma one", "dois duas two", "três tres three", "quatro four", "cinco five"], 1
    )
    for word in words.split()
}
RATING = re.compile(
    rf"""
    (?:(?:eu\ )?\bdou\ |\bminha\ |\bmy\ |\bi(?:'d|\ would)?\ give\ (?:it\ |you\ )?(?:a\ )?)?
    (?P<named>\b(?:nota|avalia[cç][aã]o|rating|score)(?:\ (?:é|e|is))?[:\ ]*)?
    (?:
        (?P<digit>(?<![\d\#$])(?:(?<!\w)|(?<=nota))0?[1-5])(?!\d)
        | \b(?P<spelt>{"|".join(SPELT)})\b
        | (?P<stars>[⭐🌟★](?:\ ?[⭐🌟★])*)☆*
    )
    (?P<scale>\ ?(?:/|de|out\ of)\ ?5(?![\d/]))?
    (?P<unit>\ ?(?:estrelas?\b|stars?\b|[⭐🌟★]+))?
    (?!\w)
    """,
    re.IGNORECASE | re.VERBOSE,
)
# What turns a digit into an emoji, and WhatsApp's marks for bold and italics.
DECORATION = re.compile("[\ufe0f\u20e3*_]")
PAUSE = re.compile(r" *(?:[.,;:!)\n–—-]|(?:mas|por[eé]m|but)\b)", re.IGNORECASE)
# As in "4,5", "3-4 dias", "5:30", "2 ou 3", "5?" and "2, por favor".
GOES_ON = re.compile(
    r" *(?:[-.,:/+x] *\d|(?:ou|or|a|to|e) \d|[%?°º])| +\d|\W*(?:por favor|please)\W*$", re.I
)
# After "nota 4" these start something else, where "do pedido" would make it an invoice's number.
NEW_CLAUSE = re.compile(
    r" +(?:e|p[a]?ra|pel[oa]|porque|pq|pois|quando|qual|como|cade|onde|eu|voces?|quero|preciso"
    r"|and|for|because|when|what|how|where|can|i)\b"
)
SECOND_ITEM = re.compile(r"(?:^|\s)2 ?[.)-]")
PUNCTUATION = " \n.,;:-–—"


@dataclass(frozen=True)
class Answer:
    rating: int
    comment: str
    # Stars or "nota 4". A number by itself could answer any other question.
    is_unmistakable: bool
    # False if the message also says something that may need an answer.
    is_only_a_rating: bool


def read(text: str, signer: str = "") -> Answer | None:
    """`signer` is the customer's name, with which they may end a mail."""
    text = DECORATION.sub("", unicodedata.normalize("NFC", text)).strip()
    for found in RATING.finditer(text[:MAX_COMMENT_LENGTH]):
        before, after = text[: found.start()], text[found.end() :]
        rating = _number(found)
        if rating <= 5 and _stands_apart(found, before, after, signer):
            parts = before.rstrip(PUNCTUATION), after.lstrip(f"{PUNCTUATION}!)")
            comment = "\n".join(filter(None, parts))
            return Answer(
                rating,
                comment[:MAX_COMMENT_LENGTH],
                is_unmistakable=bool(found["stars"] or found["named"] or found["unit"]),
                is_only_a_rating=len(comment) <= MAX_COMMENT_LENGTH and is_remark(comment, signer),
            )
    return None


def _number(found: re.Match[str]) -> int:
    if found["stars"]:
        return len(found["stars"].replace(" ", ""))
    return int(found["digit"]) if found["digit"] else SPELT[fold(found["spelt"])]


def _stands_apart(found: re.Match[str], before: str, after: str, signer: str) -> bool:
    """Whether it is a rating, and not a number in a sentence about something else."""
    is_marked = found["stars"] or found["named"] or found["unit"]
    if GOES_ON.match(after) or not is_remark(before):
        return False
    if found["spelt"] and not is_marked:  # "um" and "one" start many sentences
        return not before and not after.strip(".! ")
    if found["stars"]:  # after other words, one star is an ornament
        return not before or _number(found) > 1
    if not is_marked and before and not re.search(r"[.,;:!\n-] *$", before):
        return False
    if not PAUSE.match(after):
        clause = next((each for each in BETWEEN_CLAUSES.split(after) if each.strip()), "")
        if is_marked:
            return is_remark(clause, signer) or bool(NEW_CLAUSE.match(fold(after)))
        return is_remark(clause, signer) and _opens_an_opinion(clause)
    starts_a_list = _number(found) == 1 and after.lstrip(" ")[0] in ".)-" and not is_marked
    return not starts_a_list or (is_remark(after, signer) and not SECOND_ITEM.search(after))


def _opens_an_opinion(after: str) -> bool:
    """True of "5 muito bom", and not of "2 produtos muito bons"."""
    words = fold(after).split()
    leading = {"muito", "mto", "super", "tudo", "foi", "atendimento", "poderia", "very", "really"}
    return not words or words[0] in leading or is_remark(words[0])
