"""A message with choices, taken apart for a channel that has buttons."""

from dataclasses import dataclass

from django.utils import translation
from django.utils.translation import gettext as _

from inbox.language import detect_language
from inbox.models import Message


@dataclass(frozen=True)
class Offer:
    """A button sends its label and not its number, which a later offer would give to another."""

    lead_in: str
    labels: list[str]
    language: str

    @property
    def refusal(self) -> str:
        with translation.override(self.language):
            return _("None of these")


def offer_in(message: Message, default_language: str) -> Offer | None:
    if not message.choices:
        return None
    labels = [choice["label"] for choice in message.choices]
    paragraphs = message.text.split("\n\n")
    lead_in, closing = message.text, ""
    for place, paragraph in enumerate(paragraphs):
        if _is_a_list(paragraph, len(labels)):
            lead_in, closing = "\n\n".join(paragraphs[:place]), " ".join(paragraphs[place + 1 :])
    # Labels are in the documents' language. The words around them are in the customer's.
    return Offer(lead_in, labels, detect_language([lead_in, closing], default_language))


def _is_a_list(paragraph: str, length: int) -> bool:
    numbers = [line.partition(". ")[0] for line in paragraph.splitlines()]
    return numbers == [str(number) for number in range(1, length + 1)]
