"""Customers, an operator and an admin, each acting through the product's own functions."""

import uuid
from dataclasses import dataclass

from agents import tasks
from agents.admin.gap_pages import detail
from agents.learning.actions import fill_gap
from agents.learning.wrong_answers import mark_wrong
from agents.models import Gap
from agents.replies.attempt import attempt_reply
from audit.trail import SYSTEM
from inbox.actions.intake import Incoming, Sender, receive_message
from inbox.actions.operators import post_message
from inbox.models import Channel, Citation
from inbox.models.message import MAX_TEXT_LENGTH
from retrieval.checks.beir import Entry, Query
from retrieval.ingestion.inline import finish_now
from retrieval.language.terms import terms_in_order
from tenants.models import Member, Site


@dataclass(frozen=True)
class Visit:
    topic: str  # the id of the document that answers the question
    conversation_id: int
    answer_id: int | None  # of an answer with a citation
    is_right: bool


class Desk:
    def __init__(self, admin: Member, corpus: list[Entry]) -> None:
        self._admin = admin
        self._texts = {entry.id: entry.text for entry in corpus}
        self._terms = {entry.id: set(terms_in_order(entry.text)) for entry in corpus}

    def ask(self, query: Query) -> Visit:
        """As a new customer's only message, judged by the reply's first citation."""
        incoming = Incoming(Sender(Channel.API.value, uuid.uuid4().hex), query.text)
        message, _is_new = receive_message(
            self._admin.organization, Site.objects.get(), incoming, actor=SYSTEM
        )
        id = message.conversation_id
        attempt_reply(id)
        cited = Citation.objects.filter(message__conversation=id).order_by("id").first()
        is_right = cited is not None and self._origin(cited) in query.relevant
        return Visit(min(query.relevant), id, cited.message_id if cited else None, is_right)

    def attend(self, visit: Visit) -> None:
        """The operator marks a wrong answer, and replies with the right document's text."""
        if visit.answer_id:
            mark_wrong(self._admin, visit.answer_id)
        post_message(self._admin, visit.conversation_id, self._texts[visit.topic][:MAX_TEXT_LENGTH])

    def fill(self, gap: Gap) -> None:
        """The admin publishes the draft as it stands."""
        draft = detail(gap, self._admin, wants_new=False)["article"]
        finish_now(fill_gap(self._admin, gap.pk, draft))
        tasks.learn()
        tasks.run_queued_cases(gap.organization_id)

    def _origin(self, cited: Citation) -> str:
        """A gap's article may hold several documents' words, so its passage is traced back."""
        if cited.document and cited.document.external_id:
            return cited.document.external_id
        terms = set(terms_in_order(cited.passage))
        return max(self._terms, key=lambda id: len(terms & self._terms[id]))
