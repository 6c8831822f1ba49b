"""What a model sees of a conversation and of the knowledge base, free of the database."""

from dataclasses import dataclass, field
from typing import Literal

from inbox.actions.ai import Choice


@dataclass(frozen=True)
class Page:
    """Where on the shop's website a customer is, by their own browser's word."""

    url: str
    title: str
    subject: str  # The title without the shop's name. Empty for a home page.


@dataclass(frozen=True)
class Turn:
    """One public message. A "handoff" turn is the notice of a handoff that is now over."""

    author: Literal["customer", "ai", "operator", "handoff"]
    text: str  # With the words of its voice notes. Empty for a picture.
    pending: bool = False  # A customer message that has not been answered yet.
    about: str = ""  # The message that it quotes, or the ad or product that it came from.
    page: Page | None = field(default=None, kw_only=True)
    files: tuple[str, ...] = ()  # The names of those that are not in `text`.
    choices: tuple[Choice, ...] = ()  # What the AI offered in it.
    is_spoken: bool = False  # Some of its text is a transcript.
    unheard: tuple[str, ...] = ()  # The `TextStatus` of each voice note that gave no words.
    file_texts: tuple[str, ...] = ()  # Of its pictures and PDFs, if the model may have them.


@dataclass(frozen=True)
class Chat:
    """A conversation, oldest turn first."""

    turns: tuple[Turn, ...]
    language: str  # "pt-br" or "en".
    contact_name: str = ""
    style: str = "chat"  # The channel's `ReplyStyle`.
    in_the_queue: bool = False  # Its last handoff is not over: the customer waits for a person.
    agent_name: str = ""

    @property
    def pending(self) -> tuple[str, ...]:
        """The texts that await an answer."""
        return tuple(turn.text for turn in self.turns if turn.pending)

    @property
    def page(self) -> Page | None:
        """The one that the latest of those texts came from."""
        return next((turn.page for turn in self.turns[::-1] if turn.pending and turn.page), None)

    @property
    def has_unread_files(self) -> bool:
        return any(turn.files for turn in self.turns if turn.pending)

    @property
    def may_be_misread(self) -> bool:
        """Part of what awaits an answer was not typed, but heard or read by a machine."""
        return any(turn.is_spoken or turn.file_texts for turn in self.turns if turn.pending)


@dataclass(frozen=True)
class Source:
    """A retrieved passage, cited by its number.

    With a section, the first line of the text is that heading. A FAQ record has its question
    on the first line, possibly after a label such as "pergunta:".
    """

    number: int
    document_id: int
    title: str
    section: str
    text: str
    score: float
    is_public: bool = True
    matched_question: str = ""  # See `Hit`, for this and the next.
    logit: float | None = None


@dataclass(frozen=True)
class Found:
    """One search: the passages that reached the organization's minimum score, best first."""

    query: str
    sources: tuple[Source, ...]
    # The next best, which the local model may offer as choices.
    runners_up: tuple[Source, ...] = ()
    min_score: float = 0.7
    # Of the query's terms, as in `Keywords`.
    rarities: dict[str, float] = field(default_factory=dict, compare=False)
    stand_ins: dict[str, str] = field(default_factory=dict, compare=False)
