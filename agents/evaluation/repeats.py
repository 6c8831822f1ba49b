"""Whether an answer is one that was marked as wrong, given again."""

import re

from agents.models import Case, Question
from agents.work import Answer, citations_of
from inbox.models import Citation
from retrieval.language.terms import terms_in_order
from tenants.lib.text import fold

# From the same passages, an answer that shares this much is the old one in other words.
MIN_SHARED_TERMS = 0.7


def repeats_rejected(case: Case, answer: Answer) -> bool:
    lines = list(filter(str.strip, map(_words, case.rejects_text.splitlines())))
    if not lines:
        return False
    return all(line in _words(answer.text) for line in lines) or _rewords(case, answer)


def _rewords(case: Case, answer: Answer) -> bool:
    wrong = Question.objects.filter(conversation=case.conversation_id, was_answered_wrongly=True)
    misleading = Citation.objects.filter(message__in=wrong.values("message"))
    passages = {citation.passage for citation in citations_of(answer)}
    if not passages or passages - set(misleading.values_list("passage", flat=True)):
        return False
    old, new = set(terms_in_order(case.rejects_text)), set(terms_in_order(answer.text))
    titles = set(terms_in_order(" ".join(hit.title for hit in answer.cited)))
    has_new_figure = any(term.isdigit() for term in new - old - titles)
    return not has_new_figure and len(old & new) >= MIN_SHARED_TERMS * min(len(old), len(new))


def _words(text: str) -> str:
    """Padded, so that "5 dias" is not found in "15 dias"."""
    return " {} ".format(" ".join(re.findall(r"\w+", fold(text))))
