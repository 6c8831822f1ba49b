"""What a change can move around each page's list: its counts, its bell and its warnings."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from django.template.loader import get_template

from inbox.lists.selection import COUNT_LIMIT
from inbox.notifications.bell import bell_from, has_more
from inbox.redraws.open_list import Answer, Ask, OpenList
from inbox.redraws.statements import Results, run_together
from inbox.templatetags.inbox_format import up_to
from inbox.views.context import failures_to_show, is_empty


def answer_counts(asks: Sequence[Ask]) -> dict[Ask, Answer]:
    pages = [ask.list for ask in asks]
    found = run_together(statement for page in pages for statement in _statements(page))
    found |= run_together(
        page.counters.listed_unseen
        for page in pages
        if has_more(found[page.counters.newest_unseen])
    )
    drawn: dict[Hashable, str] = {}
    return {ask: _numbers(ask.list, found) | _regions(ask.list, found, drawn) for ask in asks}


def _statements(page: OpenList) -> Iterator[str]:
    counters = page.counters
    page.sections  # noqa: B018 (built now, so that the page's first changed row need not wait)
    yield from (counters.failed, counters.broken_accounts, counters.newest_unseen)
    for sections in counters.lists.values():
        yield from sections


def _numbers(page: OpenList, found: Results) -> Answer:
    counts = {
        name: sum(found[each][0][0] for each in sections)
        for name, sections in page.counters.lists.items()
    }
    is_inbox_empty, waiting = is_empty(page.selection, counts), counts.pop("waiting")
    return {
        "counts": {slug: [count, up_to(count, COUNT_LIMIT)] for slug, count in counts.items()},
        "waiting": up_to(waiting, COUNT_LIMIT) if waiting else "",
        "is_empty": is_inbox_empty,
    }


def _regions(page: OpenList, found: Results, drawn: dict[Hashable, str]) -> Answer:
    member, counters = page.member, page.counters

    def draw(template: str, context: dict[str, Any], *depends_on: Hashable) -> str:
        key = (template, member.language, *depends_on)
        if key not in drawn:
            with page.as_its_member():
                drawn[key] = get_template(template).render(context)
        return drawn[key]

    newest = found[counters.newest_unseen]
    listed = found[counters.listed_unseen][0][0] if has_more(newest) else None
    bell = draw("notifications/count.html", bell_from(newest, listed), listed, *newest)

    failed = failures_to_show(found[counters.failed][0][0])
    broken = frozenset(found[counters.broken_accounts])
    outage = draw(
        "inbox/outage.html",
        {"request": page.request, "selection": page.selection, "failed_count": failed},
        (failed, page.query) if failed else None,
        (broken, member.is_admin) if broken else None,
    )
    return {"html": bell + outage}
