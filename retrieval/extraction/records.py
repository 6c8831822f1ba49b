"""Named values as text: a FAQ entry, a spreadsheet row or a JSON object."""

import re
from collections.abc import Sequence
from functools import lru_cache

from retrieval.extraction.cleaning import one_line
from tenants.lib.text import fold

Field = tuple[str, str]

QUESTION_WORDS = {"question", "questions", "pergunta", "perguntas", "duvida", "duvidas", "questao"}
ANSWER_WORDS = {"answer", "answers", "resposta", "respostas", "response", "reply", "solucao"}
QUESTION_NAMES = {"q", "p", "prompt", "query", "problema", "problem"}
ANSWER_NAMES = {"a", "r", "completion", "solution"}
TITLE_NAMES = {"title", "titulo", "name", "nome", "subject", "assunto"}
BODY_NAMES = {"text", "texto", "body", "content", "conteudo"}
BOOKKEEPING_WORDS = {"id", "uuid", "created", "modified", "updated", "update"}


@lru_cache(maxsize=1024)
def name_words(name: str) -> tuple[str, ...]:
    """The words of a column's name, whatever its case, accents and punctuation."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name[:100])
    return tuple(re.findall(r"[a-z0-9]+", fold(spaced)))


def labelled(fields: Sequence[Field], separator: str = "\n") -> str:
    lines = (f"{name}: {value}" if name else value.lstrip() for name, value in fields if value)
    return separator.join(lines)


def names_a_faq(names: Sequence[str]) -> bool:
    return _question_and_answer([(name, name) for name in names]) is not None


def faq_entry(fields: Sequence[Field]) -> str | None:
    """The question on the first line, then its answer, then whatever else tells something."""
    fields = [field for field in fields if field[1]]
    pair = _question_and_answer(fields)
    if pair is None:
        return None
    question, answer = pair
    others = [field for field in fields if field not in pair and not _is_noise(field, pair)]
    return labelled([("", one_line(question[1])), ("", answer[1]), *others])


def _question_and_answer(fields: Sequence[Field]) -> tuple[Field, Field] | None:
    question = _find(fields, QUESTION_WORDS, QUESTION_NAMES)
    answer = _find(fields, ANSWER_WORDS, ANSWER_NAMES)
    title = _find(fields, set(), TITLE_NAMES)
    if title and title[1].endswith("?"):
        question = question or title
    if question and not answer:
        answer = _find(fields, set(), BODY_NAMES)
    return (question, answer) if question and answer and question != answer else None


def _find(fields: Sequence[Field], words: set[str], names: set[str]) -> Field | None:
    """The field named most plainly: "answer" before "answer_html", and never "answer_id"."""
    matches = [
        field
        for field in fields
        if (found := name_words(field[0]))
        and (words.intersection(found) or " ".join(found) in names)
        and len(found) <= 3
        and not BOOKKEEPING_WORDS.intersection(found)
    ]
    return min(matches, key=lambda field: len(name_words(field[0])), default=None)


def _is_noise(field: Field, pair: tuple[Field, Field]) -> bool:
    """Row numbers, timestamps and second copies only blur what the entry is about."""
    words = set(name_words(field[0]))
    if words & BOOKKEEPING_WORDS:
        return field[1][0].isdigit() and not re.search(r"[A-Za-z]{2} ", field[1])
    return "html" in words and any(words > set(name_words(name)) for name, _ in pair)
