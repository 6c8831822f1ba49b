"""Compares what was sent to the mailbox with what Balcão stored, and with the mail that left it."""

import re
from collections import Counter, defaultdict
from email.message import Message

from benchmarks.mail.plan import Planned
from tests.stack import LiveTenant, Stack

MESSAGES = """
    SELECT m.conversation_id, author, text || quoted, is_history, private, delivery, c.owner
    FROM inbox_message m JOIN inbox_conversation c ON c.id = m.conversation_id
    JOIN tenants_organization o ON o.id = m.organization_id WHERE o.slug = %s ORDER BY m.id
"""
FAULTS = ["lost", "doubled", "misthreaded", "automatic but answered", "sent twice", "left waiting"]


def judge(
    stack: Stack, shop: LiveTenant, planned: list[Planned], sent: list[Message]
) -> dict[str, int]:
    by_mark = {each.mark: each for each in planned}
    stored: Counter[str] = Counter()
    conversations_of, threads_in = defaultdict(set), defaultdict(set)
    awaiting: dict[int, bool] = {}
    counted_as_questions = in_doubt = 0
    for conversation, author, text, is_history, private, delivery, owner in stack.sql(
        MESSAGES, [shop.slug]
    ):
        if author == "customer":
            mail = by_mark.get(re.findall(r"mail-\d+-\d+|$", text)[0])
            stored[mail.mark if mail else "unplanned"] += 1
            if mail:
                conversations_of[mail.thread].add(conversation)
                threads_in[conversation].add(mail.thread)
                counted_as_questions += mail.is_automatic and not is_history
                awaiting[conversation] = awaiting.get(conversation, False) or not mail.is_automatic
        elif not private:
            awaiting[conversation] = delivery == "pending"
            in_doubt += delivery == "unknown"
        if owner == "human" and delivery != "pending":
            awaiting[conversation] = False
    automatic_ids = {each.mail["Message-ID"] for each in planned if each.is_automatic}
    return {
        "lost": sum(not stored[mark] for mark in by_mark),
        "doubled": stored["unplanned"] + sum(max(stored[mark] - 1, 0) for mark in by_mark),
        "misthreaded": sum(
            len(each) > 1 for each in [*conversations_of.values(), *threads_in.values()]
        ),
        "automatic but answered": counted_as_questions
        + sum(each["In-Reply-To"] in automatic_ids for each in sent),
        "sent twice": len(sent) - len({each["Message-ID"] for each in sent}),
        "left waiting": sum(awaiting.values()),
        "replies sent": len(sent),
        "not confirmed": in_doubt,
    }
