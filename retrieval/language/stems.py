"""One stem for a word, whether it is Portuguese or English and however it was accented."""

import re
import threading
from functools import lru_cache

import Stemmer

from tenants.lib.text import fold

# Snowball knows Portuguese endings only by their accented spelling and misses irregular plurals,
# so each is rewritten as its accented singular. The first that fits wins.
_ENDINGS = [
    (re.compile(f"{typed}$"), spelled)
    for typed, spelled in [
        ("oluc(?:ao|oes)", "olver"),  # "Devolução" has to meet "devolver".
        ("(?:cao|coes)", "ção"),
        ("(?:ao|aos|aes|(?<=...)oes)", "ão"),
        ("ave(?:l|is)", "ável"),
        ("ive(?:l|is)", "ível"),
        ("encias?", "ência"),
        ("ancias?", "ância"),
        ("ancas?", "ança"),
        ("(?<=..)ais", "al"),
        ("(?<=..)eis", "el"),
        ("(?<=..)ens", "em"),
        # Shops write "parcelamos". The English stemmer would take its "s" for a plural's.
        ("(?<=...)amos", "amos"),
        ("(?<=...)emos", "emos"),
        ("(?<=...)imos", "imos"),
    ]
]
_PLURAL_LIKE_A_VERB = re.compile(
    r"(?:(?:min|max|ult|prox|emprest|cresc|ss|legit|anon|int)i|tre)mos$"
)


class _Stemmers(threading.local):
    """Snowball's stemmers keep state between calls, so each thread has its own."""

    def __init__(self) -> None:
        self.portuguese = Stemmer.Stemmer("portuguese", 0)
        self.english = Stemmer.Stemmer("english", 0)


_stemmers = _Stemmers()


@lru_cache(maxsize=20_000)
def stem(folded_word: str) -> str:
    """Both stemmers run in turn: each mostly leaves the other language's endings alone."""
    word = _respell(folded_word) or _stemmers.english.stemWord(folded_word)
    return fold(_stemmers.portuguese.stemWord(word))


def _respell(word: str) -> str | None:
    if _PLURAL_LIKE_A_VERB.search(word):
        return None
    for ending, spelled in _ENDINGS:
        if match := ending.search(word):
            return word[: match.start()] + spelled
    return None
