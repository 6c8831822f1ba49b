"""The local model's judgement: what to search for, then whether to reply or hand off.

Both functions depend only on their arguments, so a run's steps can be replayed.
"""

from collections.abc import Sequence

from django.utils import translation

from agents.local import handoffs, templates
from agents.local.answers import Answer, best_answer, compose
from agents.local.burst import Burst, read_burst
from agents.local.intents import Intent, classify
from agents.local.queries import first_query, rewordings
from agents.local.steps import Handoff, Respond, Search
from agents.local.topics import separate_questions
from agents.turns import Chat, Found

__all__ = ["Handoff", "Respond", "Search", "next_step", "opening_query", "warm_up"]

MAX_SEARCHES = 4


def warm_up() -> None:
    """Load the embedder and train the classifier, so that no customer waits for it."""
    classify(["oi"])


def opening_query(chat: Chat) -> str | None:
    """What to search for before a model's first request, or None if nothing is asked."""
    return first_query(read_burst(chat)) or None


def next_step(chat: Chat, searches: Sequence[Found]) -> Search | Respond | Handoff:
    """The step that follows the searches made so far."""
    burst = read_burst(chat)
    if handoff := handoffs.escalation(chat, burst):
        return handoff
    if not burst.searchable:
        return _respond_to_small_talk(chat, burst)
    if not searches:
        return Search(first_query(burst))
    questions = separate_questions(burst.searchable)
    if len(questions) > 1:
        return _next_search(questions, searches) or _answer_each(chat, burst, questions, searches)
    return _answer_one(chat, burst, searches)


def _respond_to_small_talk(chat: Chat, burst: Burst) -> Respond | Handoff:
    answered_before = any(turn.author in ("ai", "operator") for turn in chat.turns)
    if burst.has(Intent.NOT_HELPED) and answered_before and not burst.handed_back:
        return handoffs.not_helped(chat)
    with translation.override(chat.language):
        return Respond(templates.small_talk(chat, burst))


def _answer_one(chat: Chat, burst: Burst, searches: Sequence[Found]) -> Search | Respond | Handoff:
    if answer := best_answer(chat, burst, searches[-1]):
        return compose(chat, [answer], unanswered=[])
    return _next_search(rewordings(burst), searches) or _give_up(chat, burst, searches)


def _answer_each(
    chat: Chat, burst: Burst, questions: list[str], searches: Sequence[Found]
) -> Respond | Handoff:
    results = [best_answer(chat, burst, found) for found in searches[1:]]
    answers = [answer for answer in results if answer]
    # What looked like two questions may be one: then it is best understood whole.
    whole = best_answer(chat, burst, searches[0])
    if whole and _beats_its_parts(whole, answers):
        return compose(chat, [whole], unanswered=[])
    if not answers:
        return _give_up(chat, burst, searches)
    missed = [q for q, answer in zip(questions, results, strict=False) if not answer]
    return compose(chat, answers, unanswered=missed)


def _beats_its_parts(whole: Answer, parts: list[Answer]) -> bool:
    return all(
        whole.source.text != part.source.text and whole.source.score > part.source.score
        for part in parts
    )


def _next_search(queries: Sequence[str], searches: Sequence[Found]) -> Search | None:
    """Counts searches rather than comparing queries, which the search tool may tidy."""
    further = len(searches) - 1
    if further < len(queries) and len(searches) < MAX_SEARCHES:
        return Search(queries[further])
    return None


def _give_up(chat: Chat, burst: Burst, searches: Sequence[Found]) -> Respond | Handoff:
    # Handing off again would bounce the conversation straight back to the operator.
    if burst.handed_back:
        return compose(chat, [], unanswered=[burst.question])
    return handoffs.unanswered(burst, searches)
