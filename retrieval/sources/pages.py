"""Notes what a visit found. A new page is imported at once; other changes wait for `settling`."""

from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from django.core.files.base import ContentFile
from django.db.models import Q, QuerySet

from audit.trail import SYSTEM
from retrieval.actions import Upload, put_content
from retrieval.models import Document, Source, SourcePage, Status
from retrieval.sources import doubts, frontier
from retrieval.sources.addresses import Scope
from retrieval.sources.fetching import REDIRECTS
from retrieval.sources.outcomes import IN_STEP, LEAVING, MAY_BE_NOTICES, Outcome
from retrieval.sources.visits import Visit

SITEMAP_INDEX = "index"  # kept as a sitemap's title


def note_sitemap(source: Source, page: SourcePage, visit: Visit) -> None:
    if visit.links is not None:
        page.links, page.title = visit.links, SITEMAP_INDEX if visit.lists_sitemaps else ""
    elif visit.outcome == Outcome.GONE:
        page.links = []
    page.outcome, page.detail = visit.outcome or "", visit.detail
    page.save()
    is_index = page.title == SITEMAP_INDEX
    frontier.add(source, page.links, 0 if is_index else 1, are_sitemaps=is_index)


def note_page(source: Source, page: SourcePage, visit: Visit) -> None:
    rank, last_original = page.rank + 1, page.detail
    page.new_digest, page.new_title, page.detail = visit.digest, visit.title, visit.detail
    page.new_links = (visit.links or []) if page.digest else []
    if visit.outcome is None:
        page.outcome = _outcome_of_content(source, page, visit, last_original)
    else:
        page.outcome = visit.outcome
    is_doubted = page.outcome in MAY_BE_NOTICES and doubts.looks_like_a_notice(page, visit)
    if is_doubted and not doubts.has_lasted(page):
        page.outcome, page.new_content = Outcome.LIKE_NOTICE, None
    if page.outcome == Outcome.UNCHANGED:
        page.validators, page.new_links = visit.validators, []

    # A page that cannot be trusted today still leads to where it led before.
    links = [] if page.outcome == Outcome.GONE else [*(visit.links or []), *page.links]
    is_as_imported = page.outcome in (Outcome.IMPORTED, Outcome.UNCHANGED)
    if visit.links is not None and (is_as_imported or not page.document_id):
        links = page.links = visit.links
    if page.outcome in REDIRECTS:
        page.detail = Scope(source.root).spelling_of(visit.detail) or ""
        # What an imported page sends visitors to for the time being is likely a notice.
        is_detour = page.digest and page.outcome == Outcome.REDIRECTED
        if Scope(source.root).takes(page.detail) and not is_detour:
            links = [page.detail, *links]
    page.save()
    if page.is_linked:
        frontier.add(source, links, rank)


def upload_of(page: SourcePage, content: bytes, edited_text: str = "") -> Upload:
    return Upload(ContentFile(content, page.filename), edited_text=edited_text)


def _outcome_of_content(source: Source, page: SourcePage, visit: Visit, last_original: str) -> str:
    """Empty if the page goes to the back of the queue."""
    if page.digest and not page.document_id:
        return Outcome.DELETED
    others = source.pages.exclude(id=page.pk)
    named = _canonical_of(source, page, visit)
    if named and page.is_linked:
        frontier.add(source, [named], page.rank)
    same_text = others.exclude(digest="").filter(
        Q(digest=visit.digest) | Q(new_digest=visit.digest)
    )
    if page.digest:
        same_text = same_text.none()
    suspects = others.filter(Q(url__in=[named or "", last_original]) | Q(id__in=same_text))
    if page.rank < frontier.DEFERRED and suspects.filter(outcome="").exists():
        page.rank = frontier.DEFERRED
        return ""

    if not page.digest and _took_over(source, page, same_text):
        return _compared(page, visit)
    originals = others.exclude(digest="").exclude(outcome__in=LEAVING)
    if original := originals.filter(Q(url=named or "") | Q(id__in=same_text)).first():
        page.detail = original.url
        return Outcome.DUPLICATE
    return _compared(page, visit) if page.digest else _import(source, page, visit)


def _canonical_of(source: Source, page: SourcePage, visit: Visit) -> str | None:
    """Some themes name the front page as every page's canonical one, which is not believed."""
    named = visit.canonical
    if not named or named == page.url or not Scope(source.root).takes(named):
        return None
    fronts = (source.start_url.rstrip("/"), source.root)
    is_same_path = urlsplit(named).path == urlsplit(page.url).path
    return named if is_same_path or named.rstrip("/") not in fronts else None


def _took_over(source: Source, page: SourcePage, same_text: QuerySet[SourcePage]) -> bool:
    """A page that only changed its address keeps its document, and all that an admin did to it."""
    has_left = Q(outcome__in=[*LEAVING, Outcome.REDIRECTED]) | Q(is_linked=False)
    former = (
        same_text.filter(has_left).exclude(outcome__in=[Outcome.NOINDEX, Outcome.ROBOTS]).first()
    )
    if former is None:
        return False
    page.document_id, page.digest = former.document_id, former.digest
    page.title, page.filename = former.title, former.filename
    Document.objects.filter(id=page.document_id or 0).update(source_url=page.url)
    former.document, former.digest, former.validators = None, "", {}
    former.new_content = None
    if former.outcome in IN_STEP:
        former.outcome = Outcome.UNLINKED
    former.save()
    return True


def _compared(page: SourcePage, visit: Visit) -> str:
    if page.document is None:
        return Outcome.DELETED
    is_same = (page.digest, page.title) == (visit.digest, visit.title)
    if is_same and page.document.status != Status.FAILED:
        return Outcome.UNCHANGED
    page.new_content, page.new_validators = visit.content, visit.validators
    return Outcome.CHANGED


def _import(source: Source, page: SourcePage, visit: Visit) -> str:
    audience = {"site_id": source.site_id, "classification": source.classification}
    neighbours = Source.objects.filter(**audience).exclude(id=source.pk)
    if SourcePage.objects.filter(source__in=neighbours, url=page.url).exclude(digest="").exists():
        return Outcome.OTHER_SOURCE
    if frontier.imported(source).count() >= source.max_pages:
        source.reached_limit = True
        return Outcome.OVER_LIMIT
    # The file's name stands as the document's title until the file has been read.
    name = visit.title or PurePosixPath(unquote(urlsplit(page.url).path)).stem
    name = (name or urlsplit(page.url).netloc).replace("/", " ").replace("\x00", "")[:200]
    page.filename = name + (".pdf" if visit.is_pdf else ".html")
    document = Document(organization_id=source.organization_id, source_url=page.url, **audience)
    page.document = put_content(document, upload_of(page, visit.content), actor=SYSTEM)
    page.digest, page.title, page.validators = visit.digest, visit.title, visit.validators
    return Outcome.IMPORTED
