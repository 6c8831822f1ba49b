"""Decides what to replace and remove, once the whole website has been seen.

Only then can a notice that we do not recognise be told from news: it shows on several pages.
"""

from collections import Counter
from datetime import timedelta

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from audit.trail import SYSTEM
from retrieval.actions import put_content, remove_documents
from retrieval.models import Document, Source, SourcePage
from retrieval.sources import doubts, frontier
from retrieval.sources.addresses import Scope, may_be_a_notice
from retrieval.sources.outcomes import IN_STEP, LEAVING, MAY_BE_NOTICES, Outcome
from retrieval.sources.pages import upload_of

# When all pages vanish, or more than half and at least this many, that must last to be believed.
MANY_PAGES = 3
GRACE = timedelta(days=1)
REMOVALS_PER_STEP = 50
# Something else shows in the page's place.
COVERED = (Outcome.REDIRECTED, Outcome.SAME_NOTICE, Outcome.LIKE_NOTICE)


def review(source: Source) -> Outcome | None:
    """Gives each page its last outcome. Returns why nothing may be applied, if so."""
    pages = source.pages.filter(document__isnull=False)
    total = pages.count()
    alike = _with_shared_text(pages)
    notices = [*alike, *_with_shared_title(pages)]
    pages.filter(id__in=notices).update(outcome=Outcome.SAME_NOTICE)
    _doubt_moves(source, pages)
    if pages.filter(url=source.start_url, id__in=notices).exists():
        return Outcome.SAME_NOTICE
    # What covers most of a website is an outage or a wall, however long it lasts.
    if not _are_most(pages.filter(outcome__in=COVERED).count(), total):
        _give_up_on(pages.filter(id__in=alike))
        if not source.reached_limit:  # otherwise the page that links to one may not have been read
            unlinked = pages.filter(is_linked=False, outcome__in=[*IN_STEP, *COVERED])
            unlinked.update(outcome=Outcome.UNLINKED)

    missing = pages.filter(outcome__in=[Outcome.GONE, Outcome.UNLINKED, Outcome.MOVED]).count()
    if _are_most(missing, total):
        source.missing_since = source.missing_since or timezone.now()
        if timezone.now() - source.missing_since < GRACE:
            return Outcome.MOSTLY_MISSING
    source.missing_since = None

    excess = frontier.imported(source).order_by("rank", "id")[source.max_pages :]
    source.reached_limit |= bool(pages.filter(id__in=excess).update(outcome=Outcome.OVER_LIMIT))
    return None


def _are_most(count: int, total: int) -> bool:
    return count >= min(MANY_PAGES, total) and count > total / 2


def _give_up_on(alike: QuerySet[SourcePage]) -> None:
    """A text that a few pages go on sharing is the website's way to say that they are gone."""
    for page in alike:
        if doubts.has_lasted(page):
            page.outcome = Outcome.GONE
        page.save(update_fields=["outcome", "validators"])


def _with_shared_text(pages: QuerySet[SourcePage]) -> list[int]:
    """Pages that used to differ, and now show one text."""
    rows = list(pages.values_list("id", "outcome", "digest", "new_digest"))
    shown = Counter(new or old for _id, _outcome, old, new in rows)
    return [
        id
        for id, outcome, old, new in rows
        if outcome in MAY_BE_NOTICES and new not in ("", old) and shown[new] > 1
    ]


def _with_shared_title(pages: QuerySet[SourcePage]) -> list[int]:
    """A challenge's text holds a new token each time. It has one title, and no menu."""
    bare = pages.filter(outcome__in=MAY_BE_NOTICES, new_links=[]).exclude(new_title="")
    titles = bare.values("new_title").annotate(formerly=Count("title", distinct=True))
    shared = titles.filter(formerly__gt=1).values("new_title")
    return list(bare.filter(new_title__in=shared).values_list("id", flat=True))


def _doubt_moves(source: Source, pages: QuerySet[SourcePage]) -> None:
    """A page has moved only if there is something sound, or nothing at all, where it leads."""
    is_sound = Q(outcome__in=[*IN_STEP, *LEAVING, Outcome.DELETED, Outcome.OTHER_SOURCE])
    sound = source.pages.filter(is_sound).values("url")
    for page in pages.filter(outcome=Outcome.MOVED).exclude(detail__in=sound):
        if Scope(source.root).takes(page.detail) or may_be_a_notice(page.detail):
            pages.filter(id=page.pk).update(outcome=Outcome.REDIRECTED)


def remove_some(source: Source) -> bool:
    leaving = source.pages.filter(outcome__in=LEAVING, document__isnull=False)
    ids = list(leaving.values_list("id", flat=True)[:REMOVALS_PER_STEP])
    remove_documents(Document.objects.filter(source_page__in=ids), actor=SYSTEM)
    source.pages.filter(id__in=ids).update(digest="", validators={}, new_content=None)
    return bool(ids)


def replace(page: SourcePage, edited_text: str) -> None:
    """The page's document is locked, unless an admin has deleted it."""
    if page.document is None:
        page.outcome = Outcome.DELETED
    else:
        content = bytes(page.new_content or b"")
        put_content(page.document, upload_of(page, content, edited_text), actor=SYSTEM)
        page.outcome, page.digest, page.title = Outcome.UPDATED, page.new_digest, page.new_title
        page.links, page.validators = page.new_links, page.new_validators
    page.new_content, page.new_links = None, []
    page.save()
