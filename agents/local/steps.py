"""The things that the local model can do, one for each of the agent's tools."""

from dataclasses import dataclass

from inbox.actions.ai import Choice


@dataclass(frozen=True)
class Search:
    query: str


@dataclass(frozen=True)
class UseTool:
    name: str
    arguments: dict[str, str]


@dataclass(frozen=True)
class Respond:
    text: str
    sources: tuple[int, ...] = ()  # Passage numbers, best first.
    picked_document_id: int | None = None  # Of the choice that it answers.


@dataclass(frozen=True)
class Offer:
    text: str
    choices: tuple[Choice, ...]


@dataclass(frozen=True)
class Handoff:
    reason: str
    summary: str
    priority: str
    policy: Respond | None = None  # Sent first.
