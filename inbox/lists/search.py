"""Finding conversations by a contact's details or a message's words, whatever the accents.

The `balcao_` functions are in `search.sql`. Their indexes are in the migration `search_and_timers`.
"""

import re

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from inbox.models import Conversation
from tenants.lib.text import fold

MAX_SEARCH_LENGTH = 200
EXCERPT_LEAD = 20

MATCHING = """
    SELECT id FROM balcao_conversations_matching(%s)
    UNION ALL
    SELECT c.id FROM inbox_identity i JOIN inbox_conversation c USING (organization_id, contact_id)
    WHERE i.external_id = %s
    UNION ALL
    SELECT %s::bigint
"""
# Bounded, since every message that it reads is split into words again.
NEWEST_MATCH = """
    SELECT text FROM (
        SELECT organization_id, text FROM inbox_message
        WHERE conversation_id = inbox_conversation.id AND kind = 'text' ORDER BY id DESC LIMIT 50
    ) recent WHERE balcao_words(organization_id, text) @@ (SELECT balcao_query(%s, %s)) LIMIT 1
"""


def matching(conversations: QuerySet[Conversation], words: str) -> QuerySet[Conversation]:
    """Notes are searched too, so this is for operators alone."""
    number = re.fullmatch(r"#?([0-9]{1,18})", words)
    ids = RawSQL(MATCHING, [words, words, number and int(number[1])])
    return conversations.filter(id__in=ids)


def newest_match(organization_id: int, words: str) -> RawSQL:
    return RawSQL(NEWEST_MATCH, [organization_id, words])


def excerpt(text: str, words: str, length: int) -> str:
    """Starts just before the first of the words, so that a one-line preview shows it."""
    wanted = tuple(re.findall(r"[^\W_]+", fold(words)))
    found = (word for word in re.finditer(r"[^\W_]+", text) if fold(word[0]).startswith(wanted))
    position = next((word.start() for word in found), 0)
    start = text.rfind(" ", 0, max(0, position - EXCERPT_LEAD)) + 1
    return ("…" if start else "") + " ".join(text[start : start + length].split())
