"""The addresses that a sync has yet to read: nearest to the start first, and only so many."""

import functools
from collections.abc import Sequence

from django.db.models import QuerySet
from protego import Protego

from retrieval.models import Source, SourcePage
from retrieval.sources.addresses import Scope
from retrieval.sources.fetching import USER_AGENT
from retrieval.sources.outcomes import LEAVING, Outcome

# Ranks. A link's is one more than that of its page.
QUERY_PENALTY = 2  # filters and calendars must not crowd articles out
UNLINKED = 1_000_000  # imported earlier, and not yet met in this sync
DEFERRED = 2_000_000  # waits to see what became of a page that it may be a copy of
MAX_SITEMAPS = 50


@functools.lru_cache(maxsize=8)
def rules_in(robots: str | None) -> Protego:
    return Protego.parse(robots or "")


def may_fetch(source: Source, url: str) -> bool:
    return rules_in(source.robots).can_fetch(url, USER_AGENT)


def max_requests(source: Source) -> int:
    """Copies and redirects make no document, so the page limit alone would not end a crawl."""
    return 3 * source.max_pages + 100


def max_addresses(source: Source) -> int:
    return 3 * max_requests(source)


def imported(source: Source) -> QuerySet[SourcePage]:
    return source.pages.filter(document__isnull=False).exclude(outcome__in=LEAVING)


def add(source: Source, urls: Sequence[str], rank: int, *, are_sitemaps: bool = False) -> None:
    if not urls:
        return
    met = source.pages.filter(url__in=urls)
    known = set(met.values_list("url", flat=True))
    met.filter(is_linked=False).update(is_linked=True, rank=rank)
    new = sorted((url for url in urls if url not in known), key=lambda url: "?" in url)
    if not new:
        return
    alike = source.pages.filter(is_sitemap=are_sitemaps).count()
    room = max((MAX_SITEMAPS if are_sitemaps else max_addresses(source)) - alike, 0)
    source.reached_limit |= len(new) > room
    SourcePage.objects.bulk_create(
        SourcePage(
            organization_id=source.organization_id,
            source=source,
            url=url,
            is_sitemap=are_sitemaps,
            is_linked=True,
            rank=rank + QUERY_PENALTY * ("?" in url),
            outcome=_ruled_out(source, url, are_sitemaps),
        )
        for url in dict.fromkeys(new[:room])
    )


def next_page(source: Source) -> SourcePage | None:
    """Those that may not be fetched get their outcome on the way."""
    waiting = source.pages.filter(outcome="")
    if source.requests >= max_requests(source) or imported(source).count() >= source.max_pages:
        new = waiting.filter(digest="", is_sitemap=False, is_linked=True)
        source.reached_limit |= bool(new.update(outcome=Outcome.OVER_LIMIT))
    # Those that were only remembered for their links are read if something still leads to them.
    waiting = waiting.exclude(is_linked=False, digest="")
    while page := waiting.select_related("document").order_by("rank", "id").first():
        if not (outcome := _ruled_out(source, page.url, page.is_sitemap)):
            return page
        waiting.filter(id=page.pk).update(outcome=outcome)
    return None


def _ruled_out(source: Source, url: str, is_sitemap: bool) -> str:
    scope = Scope(source.root)
    if not (scope.is_on_host(url) if is_sitemap else scope.takes(url)):
        return Outcome.OUTSIDE
    return "" if may_fetch(source, url) else Outcome.ROBOTS
