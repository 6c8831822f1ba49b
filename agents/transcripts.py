"""A conversation as text that an admin can edit: a message a line, the agent's after a ">"."""

from collections.abc import Iterable
from typing import Literal

from agents.turns import Turn
from inbox.actions.ai import Choice

AGENT_MARK = ">"
HANDOFF_LINE = "> [handoff]"
CHOICE_MARK = "> [choice] "  # such lines follow the message that offered them


def read_transcript(transcript: str) -> tuple[Turn, ...]:
    lines = [line.strip() for line in transcript.splitlines() if line.strip()]
    turns: list[Turn] = []
    is_answered = False
    choices: tuple[Choice, ...] = ()
    for line in reversed(lines):
        if line.startswith(CHOICE_MARK):
            choices = (Choice(line.removeprefix(CHOICE_MARK), None), *choices)
        elif line.startswith(AGENT_MARK):
            author: Literal["handoff", "ai"] = "handoff" if line == HANDOFF_LINE else "ai"
            turns.append(Turn(author, line[1:].strip(), choices=choices))
            is_answered, choices = True, ()
        else:
            turns.append(Turn("customer", line, pending=not is_answered))
    return tuple(reversed(turns))


def write_transcript(turns: Iterable[Turn]) -> str:
    return "\n".join(map(_line, turns))


def _line(turn: Turn) -> str:
    text = " ".join(turn.text.split())
    if turn.author == "customer":
        return text.lstrip(AGENT_MARK + " ")
    if turn.author == "handoff":
        return HANDOFF_LINE
    return "\n".join([f"{AGENT_MARK} {text}", *(CHOICE_MARK + each.label for each in turn.choices)])
