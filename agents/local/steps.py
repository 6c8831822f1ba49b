"""The three things the local model can do, one for each of the agent's tools."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Search:
    query: str


@dataclass(frozen=True)
class Respond:
    text: str
    sources: tuple[int, ...] = ()  # Passage numbers, best first.


@dataclass(frozen=True)
class Handoff:
    reason: str
    summary: str
    priority: str
