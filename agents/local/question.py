"""What a question asks for, in a form that passages can be checked against."""

import re
from dataclasses import dataclass
from functools import lru_cache

from agents.local.specifics.places import without_places
from agents.local.specifics.reading import Span, Specifics, specifics_in, without_units
from retrieval.language.chat_spelling import spell_out
from retrieval.language.glossary import Concept, Phrase, concepts_of, phrases_of
from retrieval.language.terms import terms_in_order

# Search keeps these, but no passage has to repeat them.
FILLERS = frozenset(
    """
    quanto quanta quantos quantas quando onde quem porque nao sim algum alguma coisa jeito mesmo
    mais bem ainda da vai vou faz fazem ficam fica sai consigo consegue conseguem fazer possivel
    acontece funciona sabe sabem duvida gente ate existe ta to assim tipo pessoal when where who
    why not no any some get got go do make many way possible happen happens work works like come
    comes takes gets really also still up out don doesn wondering guys stuff thing something
    anything quick question after before while whats take ok okay
    """.split()  # noqa: SIM905
)
# A figure answers "how much" and "how long" without those words.
IMPLIED = {
    "preço": re.compile(r"[$€£] ?\d|\d reais|gr[aá]tis|gratuit|\bfree\b"),
    "prazo": re.compile(
        r"\d (?:\w+ )?(?:dia|day|hor|hour|minut|semana|week|m[eê]s|month|ano|year)"
    ),
    "horário": re.compile(r"\d ?(?:h|am|pm|a\.m|p\.m|:\d\d)\b"),
    "peso": re.compile(r"\d ?(?:kg|g|lbs?|oz)\b"),
    "medida": re.compile(r"\d ?(?:cm|mm|m|in)\b"),
    "potência": re.compile(r"\d ?W\b"),
}
HOME_COUNTRY = "Brasil"  # which goes without saying
# As in "and the 800?".
BARE_NUMBER = re.compile(r"\b(\d{1,5})(?: one)?\W*$")
NAMING_NUMBER = re.compile(r"\b(?:de|the) (\d{1,4})(?: one)?\W*$")


@dataclass(frozen=True)
class Question:
    concepts: tuple[Concept, ...]
    # Those of its own words: a follow-up also has the earlier question's.
    focus: tuple[Concept, ...]
    specifics: Specifics
    number: str = ""  # that names a model or a size, though it has no unit

    @classmethod
    def of(cls, text: str, focus: str = "") -> "Question":
        concepts = _concepts(text)
        # In "the G20's price? and the G35?", the new code replaces the old.
        specifics = specifics_in(spell_out(text)) | specifics_in(spell_out(focus))
        if specifics.get("place") == {HOME_COUNTRY}:
            del specifics["place"]
        if numbers := BARE_NUMBER.findall(focus) * (not specifics_in(focus)):
            specifics = {kind: _renumbered(kind, specifics[kind], numbers[0]) for kind in specifics}
        number = "".join(NAMING_NUMBER.findall(focus or text))
        return cls(concepts, _concepts(focus) or concepts, specifics, number)

    def prefers(self, one: set[Phrase], other: set[Phrase]) -> bool:
        """Whether the first text has all that the other has of it, and more."""
        for concepts in (self.focus, self.concepts):
            first, second = ({c for c in concepts if c.is_in(each)} for each in (one, other))
            if first != second:
                return first > second
        return False


@lru_cache(maxsize=512)
def phrases_in(text: str) -> set[Phrase]:
    implied = " ".join(word for word, figure in IMPLIED.items() if figure.search(text))
    return phrases_of(terms_in_order(f"{text} {implied}"))


def _concepts(text: str) -> tuple[Concept, ...]:
    # "Nordeste" answers for "Recife", which no comparison of words would see.
    plain = without_places(without_units(spell_out(text)))
    # By word, since "sabe" and "sábado" have one stem.
    telling = terms_in_order(" ".join(w for w in plain.split() if w.strip("?!.,") not in FILLERS))
    return tuple(c for c in concepts_of(plain) if len(c.terms) > 1 or c.terms[0] in telling)


def _renumbered(kind: str, values: set[str | Span], number: str) -> set[str | Span]:
    if kind.startswith("unit"):
        return {Span(int(number), int(number))}
    if kind.startswith("code"):
        return {re.sub(r"\d+", number.lstrip("0"), str(value), count=1) for value in values}
    return {number} if kind.startswith("after") else values
