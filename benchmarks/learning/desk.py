"""Customers, an operator and an admin, each acting through the product's own functions."""

import uuid
from dataclasses import dataclass
from typing import Any

from agents import tasks
from agents.admin.gap_pages import detail
from agents.learning.actions import fill_gap
from agents.learning.wrong_answers import mark_wrong
from agents.models import Gap
from agents.replies.attempt import attempt_reply
from audit.trail import SYSTEM
from inbox.actions.intake import Incoming, Sender, receive_message
from inbox.actions.operators import post_message
from inbox.models import Channel, Citation, Message
from inbox.models.message import MAX_TEXT_LENGTH
from retrieval.checks.beir import Entry, Query
from retrieval.ingestion.inline import finish_now
from retrieval.language.terms import terms_in_order
from retrieval.models import Document
from tenants.models import Member, Site


@dataclass(frozen=True)
class Visit:
    topic: str  # the id of the document that answers the question
    conversation_id: int
    answer_id: int | None  # of an answer with a citation
    is_right: bool
    had_to_choose: bool = False


class Desk:
    def __init__(self, admin: Member, corpus: list[Entry]) -> None:
        self._admin = admin
        self._texts = {entry.id: entry.text for entry in corpus}
        self._terms = {entry.id: set(terms_in_order(entry.text)) for entry in corpus}

    def ask(self, query: Query) -> Visit:
        """As a new customer, who picks the right choice or none. The first citation is judged."""
        sender = Sender(Channel.API.value, uuid.uuid4().hex)
        id = self._say(sender, query.text)
        offer = Message.objects.filter(conversation=id).exclude(choices=[]).first()
        if offer:
            right = [each for each in offer.choices if self._offers(each) in query.relevant]
            self._say(sender, str(right[0]["number"]) if right else "None of these")
        cited = Citation.objects.filter(message__conversation=id).order_by("id").first()
        is_right = (
            cited is not None and self._origin(cited.document, cited.passage) in query.relevant
        )
        answer_id = cited.message_id if cited else None
        return Visit(min(query.relevant), id, answer_id, is_right, bool(offer))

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

    def _say(self, sender: Sender, text: str) -> int:
        message, _is_new = receive_message(
            self._admin.organization, Site.objects.get(), Incoming(sender, text), actor=SYSTEM
        )
        attempt_reply(message.conversation_id)
        return message.conversation_id

    def _offers(self, choice: dict[str, Any]) -> str:
        document = Document.objects.get(id=choice["document_id"])
        return self._origin(document, document.text)

    def _origin(self, document: Document | None, passage: str) -> str:
        """A gap's article may hold several documents' words, so its passage is traced back."""
        if document and document.external_id:
            return document.external_id
        terms = set(terms_in_order(passage))
        return max(self._terms, key=lambda id: len(terms & self._terms[id]))
