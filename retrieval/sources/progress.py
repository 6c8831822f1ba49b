"""How far a source has come, and what it left out."""

from typing import Any

from django.db.models import Count, Q, QuerySet

from retrieval.models import Document, Source, SourcePage, Status
from retrieval.sources.outcomes import IN_STEP, Outcome, describe
from tenants.models import Grant

HAS_FAILED = Q(document__status=Status.FAILED)


def sources_for(grant: Grant) -> QuerySet[Source]:
    is_page = Q(pages__is_sitemap=False)
    is_unread = Q(pages__document__status=Status.FAILED, pages__document__live=None)
    is_in_queue = Q(pages__is_linked=True) | ~Q(pages__digest="")
    return (
        Source.objects.visible_to(grant)
        .select_related("site")
        .annotate(
            page_count=Count("pages__document") - Count("pages", filter=is_unread),
            read_count=Count("pages", filter=is_page & ~Q(pages__outcome="")),
            waiting_count=Count("pages", filter=is_page & is_in_queue & Q(pages__outcome="")),
            indexing_count=Count("pages", filter=Q(pages__document__status=Status.PROCESSING)),
        )
    )


def expected_count(source: Any) -> int:
    """How many addresses a sync will check, as far as is known. For a row of `sources_for`."""
    room = max(source.max_pages - source.read_count, source.max_pages - source.page_count, 1)
    return int(source.read_count + min(source.waiting_count, room))


def skipped_pages(grant: Grant, source: Source) -> QuerySet[SourcePage]:
    """Sitemaps are left out, since most are only guessed at."""
    may_see = Q(document=None) | Q(document__in=Document.objects.visible_to(grant))
    is_skipped = ~Q(outcome__in=["", *IN_STEP]) | HAS_FAILED
    return source.pages.filter(may_see, is_skipped, is_sitemap=False).select_related("document")


def code_for(page: SourcePage) -> str:
    return Outcome.UNREADABLE if page.outcome in ("", *IN_STEP) else page.outcome


def reason_for(page: SourcePage) -> str:
    """A page that was fetched and still is skipped has a document that could not be read."""
    is_fetched = page.outcome in ("", *IN_STEP)
    error = page.document.error if page.document and is_fetched else None
    return error or describe(code_for(page), page.detail)


def is_kept(page: SourcePage) -> bool:
    """Whether an earlier version of a skipped page is still answered from."""
    return bool(page.document and page.document.live_id)
