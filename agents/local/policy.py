"""The local model's judgement: what to search for, then whether to answer, ask or hand off.

Both functions depend only on their arguments, so a run's steps can be replayed.
"""

from collections.abc import Sequence
from dataclasses import replace

from django.utils import translation

from agents.local import handoffs, templates
from agents.local.answers import Answer, best_answer, compose, sure_answer, weigh
from agents.local.burst import Burst, read_burst
from agents.local.candidates import Candidate, candidates_for
from agents.local.incidents import policy_among, policy_query, trouble_in
from agents.local.intents import Intent, classify
from agents.local.offers import choices_among, is_labelled
from agents.local.pages import page_query
from agents.local.picks import Pick, read_pick
from agents.local.queries import first_query, guesses, rewordings
from agents.local.steps import Handoff, Offer, Respond, Search
from agents.local.topics import separate_questions
from agents.turns import Chat, Found
from inbox.actions.ai import Choice

__all__ = ["Handoff", "Offer", "Respond", "Search", "next_step", "opening_query", "warm_up"]

Step = Search | Respond | Offer | Handoff

MAX_SEARCHES = 4
# A customer who has passed over this many offers in a row gets a person instead of another.
MAX_OFFERS = 2


def warm_up() -> None:
    """Load the embedder and train the classifier, so that no customer waits for it."""
    classify(["oi"])


def opening_query(chat: Chat) -> str | None:
    """What to search for before a model's first request, or None if nothing is asked."""
    pick = read_pick(chat)
    return first_query(read_burst(pick.asked if pick else chat)) or None


def next_step(chat: Chat, searches: Sequence[Found], may_offer: bool = True) -> Step:
    """The step that follows the searches made so far."""
    pick = read_pick(chat)
    burst = read_burst(pick.rest if pick else chat)
    if handoff := handoffs.escalation(chat, burst):
        return handoff
    if pick:
        return _follow(pick, burst, searches)
    if not burst.searchable or burst.only_declines_a_person:
        return _respond_to_small_talk(chat, burst)
    if not searches:
        return Search(first_query(burst))
    if burst.reports_incident and not burst.handed_back:
        return _report_incident(chat, burst, searches)
    if handoff := _pass_on_files(chat, burst, searches[0]):
        return handoff
    queries = _queries(chat, burst)
    weighed = [weigh(chat, burst, *each) for each in zip(searches, queries, strict=False)]
    is_done = len(searches) >= len(queries)
    if len(questions := separate_questions(burst.searchable)) > 1:
        reply = _answer_each(chat, questions, weighed) if is_done else None
    elif page_query(burst) in queries[1:2] and len(weighed) <= 2:
        # What the page's own product says comes before what any other does.
        sure = map(sure_answer, reversed(weighed)) if len(weighed) == 2 else ()
        reply = _quoting(chat, next(filter(None, sure), None))
    else:
        # A guess that adds a context, or drops one, is good for choices only.
        is_guess = queries[len(weighed) - 1] in guesses(chat, burst)
        reply = None if is_guess else _quoting(chat, sure_answer(weighed[-1]))
    if reply or not is_done:
        return reply or Search(queries[len(searches)])
    return (may_offer and _offer(chat, burst, weighed)) or _give_up(chat, burst, searches)


def _quoting(chat: Chat, answer: Answer | None) -> Respond | None:
    return compose(chat, [answer], unanswered=[]) if answer else None


def _queries(chat: Chat, burst: Burst) -> list[str]:
    """All that may be searched for, in order."""
    questions = separate_questions(burst.searchable)
    others = filter(None, [page_query(burst), *rewordings(burst), *guesses(chat, burst)])
    further = questions if len(questions) > 1 else others
    return [first_query(burst), *dict.fromkeys(further)][:MAX_SEARCHES]


def _respond_to_small_talk(chat: Chat, burst: Burst) -> Respond | Handoff:
    answered_before = any(turn.author in ("ai", "operator") for turn in chat.turns)
    if burst.has(Intent.NOT_HELPED) and answered_before and not burst.handed_back:
        return handoffs.not_helped(chat)
    with translation.override(chat.language):
        return Respond(templates.small_talk(chat, burst))


def _report_incident(chat: Chat, burst: Burst, searches: Sequence[Found]) -> Search | Handoff:
    trouble = trouble_in(burst.question)
    query = policy_query(trouble, chat.language)
    if any(source.matched_question for source in searches[0].sources):
        return handoffs.incident(burst, _quoting(chat, best_answer(chat, burst, searches[0])))
    if len(searches) < 2:
        return Search(query)
    policy = policy_among(candidates_for(searches[1], query, "", chat.language), trouble)
    quoted = _quoting(chat, Answer(policy.source, policy.quote)) if policy else None
    return handoffs.incident(burst, quoted)


def _pass_on_files(chat: Chat, burst: Burst, found: Found) -> Handoff | None:
    """A person must look at them, unless their text is a plain question with a sure answer."""
    if burst.handed_back or not chat.has_unread_files:
        return None
    answer = best_answer(chat, burst, found, first_query(burst))
    if answer and all(remark.intent is Intent.QUESTION for remark in burst.searchable):
        return None
    return handoffs.unread_files(burst, _quoting(chat, answer))


def _answer_each(
    chat: Chat, questions: list[str], weighed: list[list[Candidate]]
) -> Respond | None:
    whole, *results = map(sure_answer, weighed)
    answers = [answer for answer in results if answer]
    # What looked like two questions may be one: then it is best understood whole.
    if whole and _beats_its_parts(whole, answers):
        return compose(chat, [whole], unanswered=[])
    missed = [q for q, answer in zip(questions, results, strict=False) if not answer]
    # An answer to what was only said in passing would hide the question that was missed.
    asked = [answer for q, answer in zip(questions, results, strict=False) if "?" in q]
    is_useful = any(asked) if asked else bool(answers)
    return compose(chat, answers, unanswered=missed) if is_useful else None


def _beats_its_parts(whole: Answer, parts: list[Answer]) -> bool:
    return all(
        whole.source.text != part.source.text and whole.source.score > part.source.score
        for part in parts
    )


def _likeliest_first(weighed: list[list[Candidate]]) -> list[Candidate]:
    everyone = (candidate for candidates in weighed for candidate in candidates)
    return sorted(everyone, key=lambda candidate: candidate.probability, reverse=True)


def _offer(chat: Chat, burst: Burst, weighed: list[list[Candidate]]) -> Offer | None:
    if burst.has(Intent.ACTION) or _has_offered_enough(chat):
        return None
    choices = choices_among(_likeliest_first(weighed))
    return _listing(chat, [Choice(label, c.source.document_id) for label, c in choices.items()])


def _has_offered_enough(chat: Chat) -> bool:
    latest = [turn for turn in chat.turns if turn.author != "customer"][-MAX_OFFERS:]
    return sum(bool(turn.choices) for turn in latest) == MAX_OFFERS


def _listing(chat: Chat, choices: Sequence[Choice]) -> Offer | None:
    with translation.override(chat.language):
        text = templates.choices([choice.label for choice in choices])
    return Offer(text, tuple(choices)) if choices else None


def _follow(pick: Pick, rest: Burst, searches: Sequence[Found]) -> Step:
    """The passage is found again, since it may have changed or been withdrawn meanwhile."""
    chat, burst = replace(pick.asked, language=pick.rest.language), read_burst(pick.asked)
    if pick.is_refusal:
        return handoffs.none_fits(burst, searches, also=rest.question)
    if rest.reports_incident:
        return handoffs.incident(rest, None)
    if not pick.choice:
        again = None if _has_offered_enough(pick.rest) else _listing(chat, pick.offered)
        return again or handoffs.unanswered(burst, searches)
    queries = _queries(chat, burst)
    further = [rest.question] if rest.question else []
    if len(searches) < len(queries + further):
        return Search((queries + further)[len(searches)])
    weighed = [weigh(chat, burst, *each) for each in zip(searches, queries, strict=False)]
    same = [
        each
        for each in _likeliest_first(weighed)
        if is_labelled(each, pick.choice.label)
        and pick.choice.document_id in (None, each.source.document_id)
    ]
    if not same:
        return handoffs.unanswered(burst, searches)
    picked = Answer(same[0].source, same[0].full_quote)
    extra = best_answer(pick.rest, rest, searches[-1], rest.question) if further else None
    reply = compose(chat, [picked, *filter(None, [extra])], unanswered=[] if extra else further)
    if pick.rest.has_unread_files:
        return handoffs.unread_files(burst, reply)
    return replace(reply, picked_document_id=picked.source.document_id)


def _give_up(chat: Chat, burst: Burst, searches: Sequence[Found]) -> Respond | Handoff:
    # Handing off again would bounce the conversation straight back to the operator. And a
    # customer who wants no person is told how to get one.
    if burst.handed_back or burst.has(Intent.NO_PERSON):
        return compose(chat, [], unanswered=[burst.question])
    return handoffs.unanswered(burst, searches)
