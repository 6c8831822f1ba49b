"""Chooses the passage that answers a question, and words the reply around its quote."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils import translation

from agents.local import templates
from agents.local.burst import Burst
from agents.local.handoffs import brief
from agents.local.intents import Intent
from agents.local.quoting import quote
from agents.local.steps import Reply
from agents.turns import Chat, Found, Source
from inbox.language import detect_language

# A passage in the customer's language may score this much less than a foreign one and still win.
LANGUAGE_ALLOWANCE = 0.15


@dataclass(frozen=True)
class Answer:
    source: Source
    quote: str


def best_answer(chat: Chat, burst: Burst, found: Found) -> Answer | None:
    # After "that did not help" or a follow-up, the same words again would be no answer.
    wants_more = bool(burst.antecedent) or burst.has(Intent.NOT_HELPED)
    focus = burst.question if burst.antecedent else ""
    for source in _by_preference(found.sources, chat.language):
        text = quote(source, found.query, focus)
        if text:
            return None if wants_more and _was_just_said(chat, text) else Answer(source, text)
    return None


def compose(chat: Chat, answers: Sequence[Answer], unanswered: Sequence[str]) -> Reply:
    distinct = list({answer.quote: answer for answer in answers}.values())
    by_title: dict[str, list[str]] = {}
    for answer in distinct:
        by_title.setdefault(answer.source.title, []).append(answer.quote)
    with translation.override(chat.language):
        parts = [templates.credited("\n\n".join(texts), title) for title, texts in by_title.items()]
        parts += [templates.not_found(brief(question)) for question in unanswered]
    best_first = sorted(distinct, key=lambda answer: -answer.source.score)
    return Reply("\n\n".join(parts), tuple(dict.fromkeys(a.source.number for a in best_first)))


def _by_preference(sources: Sequence[Source], language: str) -> list[Source]:
    def preference(source: Source) -> float:
        foreign = detect_language([source.text], language) != language
        return source.score - LANGUAGE_ALLOWANCE * foreign

    return sorted(sources, key=preference, reverse=True)


def _was_just_said(chat: Chat, text: str) -> bool:
    replies = [turn.text for turn in chat.turns if turn.author == "ai"]
    return any(text in reply for reply in replies[-1:])
