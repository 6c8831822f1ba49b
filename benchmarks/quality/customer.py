"""A customer who asks through the real intake and agent, and picks the right choice or none."""

import uuid
from dataclasses import dataclass

from agents.replies.attempt import attempt_reply
from audit.trail import SYSTEM
from benchmarks.quality.cases import Case, Desk
from inbox.actions.intake import Incoming, Sender, receive_message
from inbox.models import Author, Channel, Message
from tenants.actions import change_settings
from tenants.models import Organization, Site
from tenants.scope import tenant


@dataclass(frozen=True)
class Result:
    case: Case
    was_offered_choices: bool
    was_handed_off: bool
    # Of the AI's last words, if they cite anything. Before a handoff, they are the policy.
    cited: str | None
    text: str

    @property
    def was_answered(self) -> bool:
        return self.cited is not None and not self.was_handed_off

    @property
    def is_right(self) -> bool:
        return self.was_answered and self.case.is_met_by(self.cited, self.text)


def play(desk: Desk) -> list[Result]:
    with tenant(desk.organization.pk):
        change_settings(desk.organization, {"inbox_debounce_ms": 0}, actor=SYSTEM)
        documents = desk.external_ids()
        return [_play(desk.organization, case, documents) for case in desk.cases]


def _play(organization: Organization, case: Case, documents: dict[int, str]) -> Result:
    sender = Sender(Channel.API.value, uuid.uuid4().hex)

    def say(texts: list[str]) -> list[Message]:
        for text in texts:
            incoming = Incoming(sender, text)
            sent, _is_new = receive_message(
                organization, Site.objects.get(), incoming, actor=SYSTEM
            )
        attempt_reply(sent.conversation_id)
        return list(sent.conversation.messages.filter(id__gt=sent.pk, private=False).order_by("id"))

    def ask(texts: list[str], is_judged: bool) -> tuple[list[Message], bool]:
        replies = say(texts)
        choices = replies[0].choices if replies else []
        if not choices:
            return replies, False
        # Labels are not read: of the choices in a right document, the customer takes the first.
        right = [each for each in choices if documents[each["document_id"]] in case.documents]
        picks = right if is_judged else right + choices
        return say([str(picks[0]["number"]) if picks else "None of these"]), True

    for text in case.before:
        ask([text], is_judged=False)
    replies, was_offered = ask(case.says, is_judged=True)
    said = next((each for each in replies if each.author == Author.AI), None)
    citation = said and said.citations.order_by("id").first()
    return Result(
        case,
        was_offered,
        was_handed_off=not replies or replies[-1].author == Author.SYSTEM,
        cited=documents[citation.document_id] if citation else None,
        text=said.text if said else "",
    )
