"""Chooses the passage that answers a question, and words the reply around its quote."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils import translation

from agents.local import templates
from agents.local.burst import Burst
from agents.local.choice import by_preference, is_toss_up
from agents.local.handoffs import brief
from agents.local.intents import Intent
from agents.local.quoting import quote
from agents.local.steps import Respond
from agents.turns import Chat, Found, Source


@dataclass(frozen=True)
class Answer:
    source: Source
    quote: str


def best_answer(chat: Chat, burst: Burst, found: Found) -> Answer | None:
    # After "that did not help" or a follow-up, the same words again would be no answer.
    wants_more = bool(burst.antecedent) or burst.has(Intent.NOT_HELPED)
    focus = burst.question if burst.antecedent else ""
    ranked = by_preference(found.sources, chat.language)
    for place, source in enumerate(ranked, start=1):
        if text := quote(source, found.query, focus):
            repeated = wants_more and _was_just_said(chat, text)
            return None if repeated or is_toss_up(source, ranked[place:]) else Answer(source, text)
    return None


def compose(chat: Chat, answers: Sequence[Answer], unanswered: Sequence[str]) -> Respond:
    distinct = list({answer.quote: answer for answer in answers}.values())
    by_title: dict[str, list[str]] = {}
    for answer in distinct:
        by_title.setdefault(answer.source.title, []).append(answer.quote)
    with translation.override(chat.language):
        parts = [templates.credited("\n\n".join(texts), title) for title, texts in by_title.items()]
        parts += [templates.not_found(brief(question)) for question in unanswered]
    best_first = sorted(distinct, key=lambda answer: -answer.source.score)
    return Respond("\n\n".join(parts), tuple(dict.fromkeys(a.source.number for a in best_first)))


def _was_just_said(chat: Chat, text: str) -> bool:
    replies = [turn.text for turn in chat.turns if turn.author == "ai"]
    return any(text in reply for reply in replies[-1:])
