"""Which of the changed conversations each page lists, and their rows."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db import connection
from django.template.loader import get_template
from django.urls import reverse

from inbox.lists.selection import UNREAD_BY, with_details
from inbox.redraws.open_list import Answer, Ask, OpenList
from inbox.redraws.statements import run_together

UNREAD_OF_EACH = f"""
    SELECT pair.member, pair.id, ({UNREAD_BY.format(conversation="pair.id", member="pair.member")})
    FROM unnest(%s::bigint[], %s::bigint[]) pair (member, id)
"""


class Look(NamedTuple):
    """All that can differ in one conversation's row from page to page."""

    id: int
    place: str
    unread: int
    language: str
    time_zone: str
    words: str


def answer_rows(asks: Sequence[Ask]) -> dict[Ask, Answer]:
    listed = _listed(asks)
    pairs = {(ask.list.member.pk, id) for ask in asks for id in listed[ask]}
    conversations: dict[int, Any] = with_details({id for _member, id in pairs}).in_bulk()
    unread = _unread(pairs)
    drawn: dict[Look, str] = {}

    def draw(page: OpenList, row: Any) -> str:
        member, words = page.member, page.selection.words
        look = Look(row.pk, row.place, row.unread, member.language, member.time_zone, words)
        if look not in drawn:
            # The page adds its own list to the link.
            context = {"row": row, "home": reverse("inbox"), "selection": {"words": words}}
            with page.as_its_member():
                drawn[look] = get_template("inbox/row.html").render(context)
        return drawn[look]

    def rows_of(ask: Ask) -> Iterable[Any]:
        selection = ask.list.selection
        if selection.words:
            with ask.list.as_its_member():
                found = selection.rows(len(ask.ids), among=ask.ids)
            yield from found
        for id, section in listed[ask].items():
            row = conversations[id]
            row.place = selection.queue.place_of(row, section)
            row.unread = unread[ask.list.member.pk, id]
            yield row

    return {
        ask: {
            "html": "".join(draw(ask.list, row) for row in rows_of(ask)),
            "query": ask.list.selection.query,
        }
        for ask in asks
    }


def _listed(asks: Sequence[Ask]) -> dict[Ask, dict[int, int]]:
    """For each, the conversations that are in its list, with the number of their section."""
    changed = ",".join(map(str, {id for ask in asks for id in ask.ids}))

    def among_changed(section: str) -> str:
        return f"SELECT id FROM ({section}) listed WHERE id = ANY('{{{changed}}}')"

    found = run_together(among_changed(section) for ask in asks for section in ask.list.sections)
    return {
        ask: {
            id: number
            for number, section in enumerate(ask.list.sections)
            for (id,) in found[among_changed(section)]
            if id in ask.ids
        }
        for ask in asks
    }


def _unread(pairs: set[tuple[int, int]]) -> dict[tuple[int, int], int]:
    with connection.cursor() as cursor:
        cursor.execute(UNREAD_OF_EACH, [[member for member, _ in pairs], [id for _, id in pairs]])
        return {(member, id): count for member, id, count in cursor.fetchall()}
