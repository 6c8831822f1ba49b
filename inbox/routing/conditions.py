"""The "if" of a rule or a response target."""

from functools import cached_property

from inbox.models import Author, Conversation, Labelling, Message
from inbox.models.attachment import words_of_message
from inbox.models.rules import Conditional
from tenants.lib.text import fold

MESSAGES_READ = 20


class Facts:
    """What is known of a conversation. What takes a query is read once, if a condition asks."""

    def __init__(self, conversation: Conversation, question: Message | None = None) -> None:
        self.conversation, self.question = conversation, question
        # A message that is just arriving has no transcript, so intake is spared the query.
        self._heard = question.words if question and question.changed_at else ""

    def meet(self, wanted: Conditional) -> bool:
        conversation = self.conversation
        return (
            wanted.site_id in (None, conversation.site_id)
            and wanted.channel in ("", conversation.channel)
            and wanted.reason in ("", conversation.handoff_reason)
            and (wanted.label_id is None or wanted.label_id in self.label_ids)
            and (not wanted.text_contains or _plain(wanted.text_contains) in self._text)
        )

    @cached_property
    def label_ids(self) -> set[int]:
        labellings = Labelling.objects.filter(conversation=self.conversation)
        return set(labellings.values_list("label_id", flat=True))

    @cached_property
    def _text(self) -> str:
        """The message at hand, or else the customer's latest ones. An e-mail's subject too."""
        theirs = self.conversation.messages.filter(author=Author.CUSTOMER).order_by("-id")
        latest = theirs.values_list(words_of_message(), flat=True)[:MESSAGES_READ]
        texts = [self.question.text, self._heard] if self.question else latest
        return "\n".join(map(_plain, [self.conversation.subject, *texts]))


def _plain(text: str) -> str:
    return " ".join(fold(text).split())
