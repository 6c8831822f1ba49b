"""A reply drafted for an operator, from the knowledge that this operator may see."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from agents.local.candidates import candidates_for
from agents.local.policy import opening_query
from agents.replies.history import chat_of
from agents.turns import Chat
from agents.work import Answer, Work, citations_of
from audit.trail import record
from inbox.access import conversation_for
from inbox.models import Citation
from retrieval.articles.finding import Found, found_in, readable_by
from retrieval.search import Audience, SearchRequest, search
from tenants.errors import Conflict
from tenants.models import Classification, Grant

BURSTS_TRIED = 3
NEAREST_PASSAGES = 3


@dataclass(frozen=True)
class Suggestion:
    text: str
    citations: list[Citation]
    is_public: bool


class NoSuggestion(Conflict):
    def __init__(self, nearest: list[Found]) -> None:
        super().__init__(
            "no_suggestion", _("The documents that you can see have no answer to this.")
        )
        self.nearest = nearest


def suggest_reply(grant: Grant, conversation_id: int) -> Suggestion:
    conversation = conversation_for(grant, conversation_id)
    chat = _latest_question(chat_of(conversation, conversation.asked_through))
    audience = Audience.of(grant, conversation.site_id)
    work = Work(chat, audience, use_case="suggest", conversation_id=conversation.pk)
    work.opening_context = work.search(opening_query(chat) or "")
    quotes = not grant.organization.model_profile.writes_text
    answer = work.passages and (_quoted(work) if quotes else _written(work))
    if not answer:
        raise NoSuggestion(_nearest(work))
    record("reply.suggested", conversation, actor=grant.actor)
    # A generative model may use a passage without citing it.
    used = answer.cited if quotes else work.passages
    is_public = all(hit.classification == Classification.PUBLIC for hit in used)
    return Suggestion(answer.text, citations_of(answer), is_public)


def _nearest(work: Work) -> list[Found]:
    """However poorly they score."""
    request = SearchRequest(
        work.searches[0].query,
        work.audience,
        top_k=NEAREST_PASSAGES,
        min_score=0,
        use_case=work.use_case,
        conversation_id=work.conversation_id,
    )
    hits = search(request).hits
    documents = readable_by(work.audience).in_bulk({hit.document_id for hit in hits})
    return [
        found_in(documents[hit.document_id], hit.section, hit.text)
        for hit in hits
        if hit.document_id in documents
    ]


def _latest_question(chat: Chat) -> Chat:
    """The last thing said is often "I want a person", and the question came before it."""
    for candidate in itertools.islice(_bursts_from_the_newest(chat), BURSTS_TRIED):
        if opening_query(candidate):
            return candidate
    raise Conflict("no_question", _("The customer has not asked anything yet."))


def _bursts_from_the_newest(chat: Chat) -> Iterator[Chat]:
    """The chat as it stood after each burst, with that burst still to be answered."""
    spoken = [replace(turn, pending=False) for turn in chat.turns if turn.author != "handoff"]
    runs = [list(run) for _author, run in itertools.groupby(spoken, lambda turn: turn.author)]
    for number, run in reversed(list(enumerate(runs))):
        if run[0].author == "customer":
            asked = (replace(turn, pending=True) for turn in run)
            yield replace(chat, turns=(*itertools.chain(*runs[:number]), *asked))


def _quoted(work: Work) -> Answer | None:
    """The operator will judge it, so doubt is no reason to hold it back."""
    found = work.searches[0]
    for each in candidates_for(found, opening_query(work.chat) or "", "", work.chat.language):
        if each.source in found.sources:
            return Answer(each.quote, work.cite([each.source.number]))
    return None


def _written(work: Work) -> Answer | None:
    from agents.replies.trial import try_agent  # the model libraries load only if they are used

    decision, _run = try_agent(work)
    return decision if isinstance(decision, Answer) else None
