"""The answer that /rag/query gives with its results."""

from agents.local.quoting import quote
from agents.turns import Chat, Turn
from agents.work import Answer, Work
from inbox.language import detect_language
from retrieval.search import SearchRequest, SearchResult


def answer_from(request: SearchRequest, result: SearchResult) -> str | None:
    if not result.used:
        return None
    organization = request.audience.organization
    language = detect_language([request.question], organization.language)
    chat = Chat((Turn("customer", request.question, pending=True),), language)
    work = Work(chat, request.audience, request.priority, opening_context=result.context)
    work.take(result)
    if not organization.model_profile.writes_text:
        # The caller has set the bar with min_score, so the best passage is quoted without demur.
        best = work.searches[0].sources[0]
        return quote(best, result.query) or best.text
    from agents.replies.trial import try_agent  # the model libraries load only if they are used

    decision, _run = try_agent(work)
    return decision.text if isinstance(decision, Answer) else None
