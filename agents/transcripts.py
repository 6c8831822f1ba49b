"""A conversation as text that an admin can edit: a message a line, the agent's after a ">"."""

from collections.abc import Iterable

from agents.turns import Turn

AGENT_MARK = ">"
HANDOFF_LINE = "> [handoff]"


def read_transcript(transcript: str) -> tuple[Turn, ...]:
    lines = [line.strip() for line in transcript.splitlines() if line.strip()]
    turns: list[Turn] = []
    is_answered = False
    for line in reversed(lines):
        if line.startswith(AGENT_MARK):
            is_answered = True
            turns.append(Turn("handoff" if line == HANDOFF_LINE else "ai", line[1:].strip()))
        else:
            turns.append(Turn("customer", line, pending=not is_answered))
    return tuple(reversed(turns))


def write_transcript(turns: Iterable[Turn]) -> str:
    return "\n".join(map(_line, turns))


def _line(turn: Turn) -> str:
    text = " ".join(turn.text.split())
    if turn.author == "customer":
        return text.lstrip(AGENT_MARK + " ")
    return HANDOFF_LINE if turn.author == "handoff" else f"{AGENT_MARK} {text}"
