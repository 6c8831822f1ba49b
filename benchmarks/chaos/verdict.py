"""Judges by the messages themselves, and not by the bookkeeping that is being tested."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby

from benchmarks.chaos.shops import Receipts

MESSAGES = """
    SELECT m.conversation_id, m.id, m.author, m.activity, m.text, m.created_at, r.through
    FROM inbox_message m LEFT JOIN agents_run r ON r.id = m.run_id
    WHERE m.organization_id = (SELECT id FROM tenants_organization WHERE slug = %s) ORDER BY 1, 2
"""
TO_PEOPLE = {"took_over", "handed_off", "ai_gave_up", "undelivered", "unconfirmed"}
LOST, MISANSWERED, OVER_A_PERSON = "lost or doubled", "not answered once", "AI after takeover"
UNANSWERED, FIRST_ANSWERED = "unanswered", "first bursts answered"


@dataclass(frozen=True)
class Line:
    conversation_id: int
    id: int
    author: str
    activity: str
    text: str
    created_at: datetime
    through: int | None  # the last customer message that an answer's run had read


def judge(
    lines: list[Line], receipts: Receipts, debounce: timedelta, longest_wait: timedelta
) -> Counter[str]:
    counts = Counter({LOST: _lost_or_doubled(lines, receipts)})
    for _id, group in groupby(lines, lambda line: line.conversation_id):
        thread = list(group)
        counts[OVER_A_PERSON] += _answers_over_a_person(thread)
        answers = [line for line in thread if line.author == "ai"]
        for number, burst in enumerate(_bursts(thread, debounce)):
            first, last = burst[0], burst[-1]
            covering = [answer for answer in answers if (answer.through or 0) >= last.id]
            own = [answer for answer in answers if first.id <= (answer.through or 0) <= last.id]
            # Past the longest wait, an answer is owed even while the customer types.
            early = [a for a in own if a not in covering and _wait_for(a, thread) < longest_wait]
            is_repeated = len([answer for answer in own if answer in covering]) > 1
            is_unanswered = not covering and not _is_with_people(thread)
            counts["bursts"] += 1
            counts[UNANSWERED] += is_unanswered
            counts[MISANSWERED] += is_unanswered or is_repeated or bool(early)
            counts[FIRST_ANSWERED] += number == 0 and bool(covering)
    return counts


def _lost_or_doubled(lines: list[Line], receipts: Receipts) -> int:
    stored = defaultdict(list)
    for line in lines:
        stored[line.text].append(line.id)
    with_people = {line.conversation_id for line in lines if line.activity in TO_PEOPLE}
    wrong = [
        text
        for text, id in receipts.messages.items()
        if len(stored[text]) != 1 or id not in (None, stored[text][0])
    ]
    # Another organization's, for one.
    written = {line.text for line in lines if line.author == "customer"}
    return (
        len(wrong) + len(written - set(receipts.messages)) + len(receipts.takeovers - with_people)
    )


def _bursts(thread: list[Line], debounce: timedelta) -> list[list[Line]]:
    """As the product received them: an outage can put a silence inside what was typed as one."""
    bursts: list[list[Line]] = []
    for line in (line for line in thread if line.author == "customer"):
        if bursts and line.created_at - bursts[-1][-1].created_at < debounce:
            bursts[-1].append(line)
        else:
            bursts.append([line])
    return bursts


def _wait_for(answer: Line, thread: list[Line]) -> timedelta:
    earlier = [line.through or 0 for line in thread if line.author == "ai" and line.id < answer.id]
    read = max(earlier, default=0)
    waiting = next(line for line in thread if line.author == "customer" and line.id > read)
    return answer.created_at - waiting.created_at


def _is_with_people(thread: list[Line]) -> bool:
    moves = [line.activity for line in thread if line.activity in {*TO_PEOPLE, "handed_back"}]
    return bool(moves) and moves[-1] in TO_PEOPLE


def _answers_over_a_person(thread: list[Line]) -> int:
    return sum(line.author == "ai" and _is_with_people(thread[:n]) for n, line in enumerate(thread))
