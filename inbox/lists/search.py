"""Finding conversations by a contact's details, a subject, a message or a file's text.

Accents do not matter. The `balcao_` functions are in `search.sql`, and their indexes in migrations.
"""

import re

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL

from inbox.contacts.lookup import ids_shown_as, ids_with_phone, ids_with_tax_id
from inbox.models import Conversation, Message
from tenants.lib.text import fold

MAX_SEARCH_LENGTH = 200
EXCERPT_LEAD = 20
# A word that too few of these have is rare enough to be looked up everywhere.
HEAD_LENGTH = 1000

MATCHING = """
    SELECT id FROM balcao_matching_among(%s, %s::bigint[])
    UNION ALL
    SELECT c.id FROM inbox_identity i JOIN inbox_conversation c USING (organization_id, contact_id)
    WHERE i.external_id = %s
    UNION ALL
    SELECT id FROM inbox_conversation WHERE contact_id = ANY(%s::bigint[])
"""
# Bounded, since every message that it reads is split into words again.
NEWEST_MATCH = """
    SELECT text FROM (
        SELECT organization_id, concat_ws(' ', NULLIF(text, ''), (
            SELECT string_agg(a.text, ' ' ORDER BY a.id) FROM inbox_attachment a
            WHERE a.message_id = inbox_message.id
        )) AS text FROM inbox_message
        WHERE conversation_id = inbox_conversation.id AND kind = 'text' ORDER BY id DESC LIMIT 50
    ) recent WHERE balcao_words(organization_id, text) @@ (SELECT balcao_query(%s, %s)) LIMIT 1
"""


def first_matching(
    in_order: QuerySet[Conversation], words: str, count: int
) -> QuerySet[Conversation]:
    """A common word fills the page from the head of the list, and its other matches go unread."""
    head = list(in_order.values_list("id", flat=True)[:HEAD_LENGTH])
    found = list(matching(in_order, words, among=head).values_list("id", flat=True)[:count])
    if len(found) == count or len(head) < HEAD_LENGTH:
        return in_order.filter(id__in=found)
    return matching(in_order, words)[:count]


def matching(
    conversations: QuerySet[Conversation], words: str, *, among: list[int] | None = None
) -> QuerySet[Conversation]:
    """Notes are searched too, so this is for operators alone."""
    contacts = [*ids_with_phone(re.sub(r"[^0-9+]", "", words)), *ids_shown_as(words)]
    contacts += ids_with_tax_id(words)
    parameters: list[object]
    as_array = None if among is None else f"{{{','.join(map(str, among))}}}"
    ids, parameters = MATCHING, [words, as_array, words, contacts]
    if number := number_in(words):
        ids, parameters = f"{ids} UNION ALL SELECT %s::bigint", [*parameters, number]
    if among is not None:
        ids = f"SELECT id FROM ({ids}) found WHERE id = ANY(%s::bigint[])"
        parameters = [*parameters, as_array]
    found = conversations.filter(id__in=RawSQL(ids, parameters))
    if number and words.startswith("#"):  # "#9" is no search for "9", but may be an order's number
        as_typed = Message.objects.filter(
            conversation=OuterRef("id"), text__regex=rf"# ?{number}\M"
        )
        found = found.filter(Q(id=number) | Exists(as_typed))
    return found


def number_in(words: str) -> int | None:
    """The conversation that the search may name."""
    number = re.fullmatch(r"(?:# ?)?([0-9]{1,18})", words)
    return int(number[1]) if number else None


def newest_match(organization_id: int, words: str) -> RawSQL:
    return RawSQL(NEWEST_MATCH, [organization_id, words])


def excerpt(text: str, words: str, length: int) -> str:
    """Starts just before the first of the words, so that a one-line preview shows it."""
    wanted = tuple(re.findall(r"[^\W_]+", fold(words)))
    found = (word for word in re.finditer(r"[^\W_]+", text) if fold(word[0]).startswith(wanted))
    position = next((word.start() for word in found), _place_of_digits(text, words))
    start = text.rfind(" ", 0, max(0, position - EXCERPT_LEAD)) + 1
    return ("…" if start else "") + " ".join(text[start : start + length].split())


def _place_of_digits(text: str, words: str) -> int:
    """Of a CPF that was written with other dots than the search has."""
    found = re.search("[-./ ]?".join(re.findall("[0-9]", words)), text)
    return found.start() if found else 0
