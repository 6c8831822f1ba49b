"""Chooses the passage that answers a question, and words the reply around its quote."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils import translation

from agents.local import templates
from agents.local.burst import Burst
from agents.local.candidates import Candidate, candidates_for
from agents.local.choice import is_copy_or_translation
from agents.local.confidence import SURE, WORTH_ADDING
from agents.local.handoffs import brief
from agents.local.intents import Intent
from agents.local.pages import true_to_the_page
from agents.local.passages import name_of, record_name
from agents.local.quoting import pointed_quote
from agents.local.steps import Respond
from agents.turns import Chat, Found, Source
from retrieval.language.sentences import split_sentences

SAME_ARTICLE_SHARE = 0.3
# Another article this likely is worth asking about, however sure the best is.
CLOSE_RIVAL = 0.25


@dataclass(frozen=True)
class Answer:
    source: Source
    quote: str


def best_answer(chat: Chat, burst: Burst, found: Found, query: str = "") -> Answer | None:
    """None unless it is sure. `query` is what was searched for, as typed."""
    return sure_answer(weigh(chat, burst, found, query or found.query))


def weigh(chat: Chat, burst: Burst, found: Found, query: str) -> list[Candidate]:
    focus = (
        burst.question
        if burst.question and burst.question != query and query.endswith(burst.question)
        else ""
    )
    candidates = true_to_the_page(burst, query, candidates_for(found, query, focus, chat.language))
    # After "that did not help" or a follow-up, the same words again would be no answer.
    if burst.has(Intent.NOT_HELPED) or focus:
        candidates = [each for each in candidates if each.probability >= WORTH_ADDING]
    if burst.has(Intent.NOT_HELPED):
        return [each for each in candidates if not was_just_said(chat, each.quote)]
    if focus:
        return [news for each in candidates if (news := _as_news(chat, each, focus))]
    return candidates


def sure_answer(candidates: Sequence[Candidate]) -> Answer | None:
    if not candidates or not (best := candidates[0]).is_exact:
        return None
    if any(each.probability >= CLOSE_RIVAL and not _agreement(each, best) for each in candidates):
        return None
    return Answer(best.source, best.quote) if support_for(best, candidates) >= SURE else None


def support_for(best: Candidate, candidates: Sequence[Candidate]) -> float:
    return sum(each.probability * _agreement(each, best) for each in candidates)


def _agreement(one: Candidate, other: Candidate) -> float:
    """A copy or more of the same section is no rival. Rows of one price list are."""
    if is_copy_or_translation(one.source.text, other.source.text):
        return 1
    if one.source.document_id != other.source.document_id or record_name(one.source):
        return 0
    return 1 if name_of(one.source) == name_of(other.source) else SAME_ARTICLE_SHARE


def compose(chat: Chat, answers: Sequence[Answer], unanswered: Sequence[str]) -> Respond:
    distinct = list({answer.quote: answer for answer in answers}.values())
    by_title: dict[str, list[str]] = {}
    for answer in distinct:
        title = answer.source.title if answer.source.is_public else ""
        by_title.setdefault(title, []).append(answer.quote)
    with translation.override(chat.language):
        parts = [templates.credited("\n\n".join(texts), title) for title, texts in by_title.items()]
        parts += [templates.not_found(brief(question)) for question in unanswered]
    best_first = sorted(distinct, key=lambda answer: -answer.source.score)
    return Respond("\n\n".join(parts), tuple(dict.fromkeys(a.source.number for a in best_first)))


def _as_news(chat: Chat, candidate: Candidate, focus: str) -> Candidate | None:
    """Of a quote that was just sent, only the sentence now asked about bears repeating."""
    if not was_just_said(chat, candidate.quote):
        return candidate
    if pointed := pointed_quote(candidate.source, candidate.quote, focus):
        return replace(candidate, words=pointed)
    # It may be there in other words, which the customer can judge.
    return replace(candidate, is_exact=False) if len(split_sentences(candidate.quote)) > 1 else None


def was_just_said(chat: Chat, text: str) -> bool:
    replies = [turn.text for turn in chat.turns if turn.author == "ai"]
    return any(text in reply for reply in replies[-1:])
