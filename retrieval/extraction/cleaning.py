"""Makes text safe to store and the same however it was saved."""

import re
import unicodedata

import ftfy

CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
UNSTORABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ud800-\udfff\ufeff\ufffe\uffff]")
# A CRLF that was converted twice is one line end; two bare CRs are two.
LINE_BREAKS = re.compile(r"\r\r?\n|[\r\x0b\x0c\u2028\u2029]")
COLOUR_CODES = re.compile(r"\x1b\[[\d;]{0,20}[mK]")
FENCE = re.compile(r"```\w* *")
ODD_SPACES = re.compile(r"[\xa0\u2000-\u200a\u202f]")
# The lead bytes of UTF-8 read as Windows-1252, unless a letter follows as in "NÃO" or "câmbio".
MAYBE_MOJIBAKE = re.compile(r"[ÂÃâð](?![A-Za-z])")
# "IRMÃ E" and “MAÇÃ” are right as they stand, yet ftfy would make "IRMà E" and "MAÇÔ" of them.
CAPITAL_ENDING = re.compile(r"((?<=[A-ZÇ])Ã(?:[ \xa0]|[”’…–—»®™](?!\w)))")
# Bounded, so that one odd character does not stop the repair of a long line.
STRETCH = re.compile(r"[^\n]{1,1000}[^ \n]{0,100} ?")


def repair(text: str) -> str:
    """Undo double encoding ("devoluÃ§Ã£o"), drop a terminal's colours and unify line ends.

    Each reader does this once, as early as it has text: parsing would spoil what is left to undo.
    """
    if MAYBE_MOJIBAKE.search(text):
        text = STRETCH.sub(_repair_stretch, text)
    # Text said to be ISO-8859-1 is Windows-1252 to a browser, with its quotes, dashes and euro.
    return _plain_lines(ftfy.fixes.fix_c1_controls(text)).removeprefix("\ufeff")


def _plain_lines(text: str) -> str:
    return LINE_BREAKS.sub("\n", COLOUR_CODES.sub("", text))


def _repair_stretch(match: re.Match[str]) -> str:
    parts = CAPITAL_ENDING.split(match[0])
    parts[::2] = [
        ftfy.fix_encoding(part) if MAYBE_MOJIBAKE.search(part) else part for part in parts[::2]
    ]
    return "".join(parts)


def clean(text: str) -> str:
    text = UNSTORABLE.sub("", _plain_lines(text))
    if not text.isascii():
        text = ftfy.fixes.fix_latin_ligatures(ODD_SPACES.sub(" ", text))
        text = unicodedata.normalize("NFC", text)
    return "\n".join(line.rstrip() for line in text.split("\n")).strip()


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def unfenced(text: str) -> str:
    """Data copied from a chat, without its code fence. Lines keep their numbers."""
    opening, _, rest = text.partition("\n")
    if FENCE.fullmatch(opening) and rest.rstrip().endswith("```"):
        return "\n" + rest.rstrip().removesuffix("```")
    return text


def with_address(label: str, address: str) -> str:
    """A link as text. Only addresses that work away from the document are kept."""
    if not address.lower().startswith(("http://", "https://", "mailto:", "tel:")):
        return label
    address = address.removeprefix("mailto:").removeprefix("tel:")
    shown = label.rstrip()
    if not shown or shown.strip() in (address, address.partition("://")[2].rstrip("/")):
        return label
    return f"{shown} ({address}){label[len(shown) :]}"
