"""A sync is a series of short steps, each with at most one address to fetch.

A step does its slow part with no transaction open, and then stores the result under the source's
lock, if it still has the lease. So websites take turns, and a killed worker loses one step.
"""

import time
from collections.abc import Callable
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from retrieval.extraction import limits
from retrieval.models import Document, Source, SourcePage, Stage, Status
from retrieval.sources import frontier, pages, settling, syncs
from retrieval.sources.addresses import Scope, origin_of
from retrieval.sources.corrections import carried_over
from retrieval.sources.fetching import MAX_REDIRECTS, REDIRECTS, USER_AGENT, fetch
from retrieval.sources.leases import holding, renew
from retrieval.sources.outcomes import OUTAGES, Outcome
from retrieval.sources.visits import Visit, visit_page, visit_sitemap
from tenants.lib.text import storable

# From the start of one request to that of the next.
PAUSE_SECONDS = 0.25
RETRY_SECONDS = 1
LONGEST_WAIT_SECONDS = 24 * 3600
# Asked for a longer pause than this before anything was read, the sync fails and says so.
LONGEST_WAIT_AT_START = 120
ATTEMPTS = 2
ATTEMPTS_IF_ASKED_TO_WAIT = 4
FAILURES_IN_AN_OUTAGE = 10
MAX_ROBOTS_BYTES = 512 * 1024
# With one of these at the start, the rest of the website may still be worth reading.
OPENED = (
    *(None, Outcome.UNCHANGED, Outcome.NOINDEX),
    *(Outcome.EMPTY, Outcome.JAVASCRIPT),
)


def advance(source: Source) -> None:
    if source.stage == Stage.STARTING and source.robots is None:
        _read_robots(source)
    else:
        step: Callable[[Source], None] = {
            Stage.STARTING: _open,
            Stage.READING: _read_next,
            Stage.APPLYING: _apply_next,
            Stage.INDEXING: _wait_for_documents,
        }[Stage(source.stage)]
        step(source)


def _read_robots(source: Source) -> None:
    began = time.monotonic()
    fetched = fetch(f"{origin_of(source.start_url)}/robots.txt", follows=lambda target: True)
    visit = Visit(fetched.outcome, fetched.detail, fetched.retry_after)
    # As RFC 9309 says: a missing file allows everything, and a failing server nothing.
    is_failing = fetched.outcome == Outcome.BUSY or (
        fetched.outcome == Outcome.HTTP_ERROR and int(fetched.detail) >= 500
    )
    with holding(source):
        if fetched.outcome in (Outcome.PRIVATE, Outcome.CERTIFICATE, Outcome.UNREACHABLE):
            _retry_or_fail(source, visit, fetched.outcome)
        elif is_failing:
            _retry_or_fail(source, visit, Outcome.NO_ROBOTS)
        else:
            text = fetched.body[:MAX_ROBOTS_BYTES].decode("utf-8-sig", errors="replace")
            source.robots, source.failures = storable(text), 0
            _pause(source, began)


def _open(source: Source) -> None:
    """Follows the address to where it leads, and reads that page."""
    url, began = source.start_url, time.monotonic()
    scope = Scope.of(source.url, url)
    visit = Visit(Outcome.ROBOTS)
    if frontier.may_fetch(source, url):
        known = source.pages.filter(url=url).first()
        visit = visit_page(url, scope, known, is_start=True)
    with holding(source):
        _pause(source, began)
        if visit.outcome in REDIRECTS:
            _follow(source, visit)
        elif visit.outcome not in OPENED:
            _retry_or_fail(source, visit, visit.outcome)
        elif source.root and source.documents().exists() and _is_elsewhere(source, scope, visit):
            syncs.end(source, Outcome.ELSEWHERE, url)
        else:
            _start_reading(source, scope, visit)


def _is_elsewhere(source: Source, scope: Scope, visit: Visit) -> bool:
    """Whether the address has led out of the website, or to what is likely a notice."""
    former = Scope(source.root)
    if not scope.is_same_as(former):
        return True
    if source.start_url == source.url:
        return False
    imported, reached = source.pages.exclude(digest=""), former.spelling_of(source.start_url)
    known = imported.filter(Q(url=reached) | Q(digest=visit.digest))
    if source.pages.filter(url=source.url, outcome=Outcome.REDIRECTED).exists():
        start = imported.filter(url=former.spelling_of(source.url)).first()
        return not (known.filter(id=start.pk) if start else known).exists()
    # A front page that has moved for good still leads to the others.
    return not known.exists() and not visit.links and imported.count() > 1


def _follow(source: Source, visit: Visit) -> None:
    target = visit.detail
    # The address's own row remembers whether any redirect on the way was temporary.
    if source.root and (source.start_url == source.url or visit.outcome == Outcome.REDIRECTED):
        source.pages.update_or_create(
            organization_id=source.organization_id,
            url=source.url,
            defaults={"outcome": visit.outcome or "", "detail": target},
        )
    source.requests += 1
    if source.requests > MAX_REDIRECTS:
        syncs.end(source, Outcome.REDIRECT_LOOP)
        return
    if origin_of(target) != origin_of(source.start_url):
        source.robots = None
    source.start_url = target


def _start_reading(source: Source, scope: Scope, visit: Visit) -> None:
    source.root, source.stage, source.failures = scope.root, Stage.READING, 0
    syncs.requeue_known_pages(source)
    _respell(source, scope)
    frontier.add(source, [source.start_url], 0)
    start, _is_new = source.pages.get_or_create(
        organization_id=source.organization_id, url=source.start_url, defaults={"is_linked": True}
    )
    start.rank = 0
    pages.note_page(source, start, visit)
    declared = [
        scope.spelling_of(each, scope.root) for each in frontier.rules_in(source.robots).sitemaps
    ]
    usual = [] if declared else [f"{origin_of(scope.root)}/sitemap.xml"]
    own = (
        [] if visit.is_pdf or scope.root == origin_of(scope.root) else [f"{scope.root}/sitemap.xml"]
    )
    sitemaps = [url for url in [*declared, *usual, *own] if url and url != source.start_url]
    frontier.add(source, sitemaps, 0, are_sitemaps=True)


def _respell(source: Source, scope: Scope) -> None:
    """When a website takes up https or www, its pages are still the same ones."""
    for page in source.pages.exclude(url__startswith=f"{origin_of(scope.root)}/"):
        url = scope.spelling_of(page.url)
        if url and url != page.url and not source.pages.filter(url=url).exists():
            Document.objects.filter(id=page.document_id or 0).update(source_url=url)
            links = [scope.spelling_of(link) or link for link in page.links]
            source.pages.filter(id=page.pk).update(url=url, links=links)


def _read_next(source: Source) -> None:
    with holding(source):
        page = frontier.next_page(source)
        if page is None:
            _review(source)
            return
    began, scope = time.monotonic(), Scope(source.root)
    visit = visit_sitemap(page.url, scope) if page.is_sitemap else visit_page(page.url, scope, page)
    with holding(source):
        source.requests += 1
        source.failures = source.failures + 1 if visit.outcome in OUTAGES else 0
        _pause(source, began, visit)
        page = source.pages.get(id=page.pk)  # an admin may have deleted its document meanwhile
        page.attempts += 1
        if source.failures >= FAILURES_IN_AN_OUTAGE:
            syncs.end(source, visit.outcome, visit.detail, _wait_asked(visit))
        elif _is_worth_retrying(visit, page.attempts):
            page.save(update_fields=["attempts"])
        elif page.is_sitemap:
            pages.note_sitemap(source, page, visit)
        else:
            pages.note_page(source, page, visit)


def _review(source: Source) -> None:
    source.problem = None
    if problem := settling.review(source):
        syncs.end(source, problem)
    else:
        source.stage = Stage.APPLYING


def _apply_next(source: Source) -> None:
    page = source.pages.filter(outcome=Outcome.CHANGED).first()
    if page is None:
        with holding(source):
            if not settling.remove_some(source):
                source.stage = Stage.INDEXING
        return
    newest, edited_text = page.document and page.document.newest_revision(), ""
    if newest and newest.edited_text:
        renew(source, extra_seconds=2 * limits.MAX_SECONDS)
        edited_text = carried_over(newest, bytes(page.new_content or b""))
    with holding(source):
        document = Document.objects.select_for_update().filter(id=page.document_id or 0).first()
        if document is None or document.newest_revision() == newest:  # else corrected just now
            page.document = document
            settling.replace(page, edited_text)


def _wait_for_documents(source: Source) -> None:
    """So that a source which is ready can be asked about."""
    with holding(source):
        documents = source.documents()
        if documents.filter(status=Status.PROCESSING).exists() and not source.is_wanted_again:
            source.work_due_at = timezone.now() + timedelta(seconds=RETRY_SECONDS)
        elif documents.exclude(status=Status.FAILED, live=None).exists():
            syncs.end(source)
        else:
            syncs.end(source, _why_nothing(source.pages.filter(url=source.start_url).first()))


def _why_nothing(start: SourcePage | None) -> str:
    is_telling = start and start.outcome in (
        Outcome.JAVASCRIPT,
        Outcome.NOINDEX,
        Outcome.OTHER_SOURCE,
    )
    return start.outcome if start and is_telling else Outcome.NOTHING


def _retry_or_fail(source: Source, visit: Visit, problem: str | None) -> None:
    source.failures += 1
    wait = _wait_asked(visit)
    if _is_worth_retrying(visit, source.failures) and wait <= LONGEST_WAIT_AT_START:
        _pause(source, time.monotonic(), visit)
    else:
        syncs.end(source, problem, visit.detail, wait)


def _is_worth_retrying(visit: Visit, attempts: int) -> bool:
    was_asked = visit.retry_after or visit.detail == "429"
    return visit.outcome in OUTAGES and attempts < (
        ATTEMPTS_IF_ASKED_TO_WAIT if was_asked else ATTEMPTS
    )


def _wait_asked(visit: Visit) -> float:
    return min(visit.retry_after, LONGEST_WAIT_SECONDS) if visit.outcome in OUTAGES else 0


def _pause(source: Source, began: float, visit: Visit | None = None) -> None:
    delay = frontier.rules_in(source.robots).crawl_delay(USER_AGENT) or 0
    seconds = max(PAUSE_SECONDS - (time.monotonic() - began), min(delay, LONGEST_WAIT_SECONDS), 0)
    source.problem = None
    if visit and visit.outcome and visit.outcome in OUTAGES:
        seconds = max(seconds, RETRY_SECONDS * source.failures, _wait_asked(visit))
        source.problem = {"code": visit.outcome, "detail": visit.detail}
    source.work_due_at = timezone.now() + timedelta(seconds=seconds)
