"""Which of the changed conversations each page lists, and their rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import connection
from django.template.loader import get_template
from django.urls import reverse

from inbox.lists import search
from inbox.lists.selection import UNREAD_BY, with_details
from inbox.models import Conversation
from inbox.redraws.open_list import Answer, Ask, OpenList
from inbox.redraws.statements import run_together
from tenants.models import Member

UNREAD_OF_EACH = f"""
    SELECT pair.member, pair.id, ({UNREAD_BY.format(conversation="pair.id", member="pair.member")})
    FROM unnest(%s::bigint[], %s::bigint[]) pair (member, id)
"""

# The conversations that a search finds, each with the text that matched, if a message did.
Matches = dict[int, str | None]


class Look(NamedTuple):
    """All that can differ in one conversation's row from page to page."""

    id: int
    place: str
    unread: int
    language: str
    time_zone: str
    words: str


def answer_rows(asks: Sequence[Ask]) -> dict[Ask, Answer]:
    changed = list({id for ask in asks for id in ask.ids})
    searches = {ask.list.selection.words: ask.list.member for ask in asks}
    matches = {words: _matches(by, words, changed) for words, by in searches.items()}
    listed = _listed(asks, changed, matches)
    pairs = {(ask.list.member.pk, id) for ask in asks for id in listed[ask]}
    conversations: dict[int, Any] = with_details({id for _member, id in pairs}).in_bulk()
    unread = _unread(pairs)
    drawn: dict[Look, str] = {}

    def draw(page: OpenList, id: int, section: int) -> str:
        member, words, row = page.member, page.selection.words, conversations[id]
        place = page.selection.queue.place_of(row, section)
        look = Look(id, place, unread[member.pk, id], member.language, member.time_zone, words)
        if look not in drawn:
            row.place, row.unread, row.match = place, look.unread, matches[words][id]
            # The page adds its own list to the link.
            selection = {"words": words, "query": ""}
            context = {"row": row, "home": reverse("inbox"), "selection": selection}
            with page.as_its_member():
                drawn[look] = get_template("inbox/row.html").render(context)
        return drawn[look]

    return {
        ask: {
            "html": "".join(draw(ask.list, id, section) for id, section in listed[ask].items()),
            "query": ask.list.selection.query,
        }
        for ask in asks
    }


def _matches(searcher: Member, words: str, changed: list[int]) -> Matches:
    """Whoever may see them. Each page's own list then leaves out those that it may not."""
    if not words:
        return dict.fromkeys(changed)
    found = search.matching(Conversation.objects.all(), words, among=changed)
    return dict(found.values_list("id", search.newest_match(searcher.organization_id, words)))


def _listed(
    asks: Sequence[Ask], changed: list[int], matches: dict[str, Matches]
) -> dict[Ask, dict[int, int]]:
    """For each, the conversations that are in its list, with the number of their section."""
    ids = ",".join(map(str, changed))

    def among_changed(section: str) -> str:
        return f"SELECT id FROM ({section}) listed WHERE id = ANY('{{{ids}}}')"

    found = run_together(among_changed(section) for ask in asks for section in ask.list.sections)
    return {
        ask: {
            id: number
            for number, section in enumerate(ask.list.sections)
            for (id,) in found[among_changed(section)]
            if id in ask.ids and id in matches[ask.list.selection.words]
        }
        for ask in asks
    }


def _unread(pairs: set[tuple[int, int]]) -> dict[tuple[int, int], int]:
    with connection.cursor() as cursor:
        cursor.execute(UNREAD_OF_EACH, [[member for member, _ in pairs], [id for _, id in pairs]])
        return {(member, id): count for member, id, count in cursor.fetchall()}
