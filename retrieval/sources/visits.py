"""Fetches an address and reads what it shows. Nothing is stored, so no transaction is open."""

import hashlib
from dataclasses import dataclass, field, replace

from retrieval.extraction.limits import MEGABYTE
from retrieval.models import SourcePage, Status
from retrieval.sources.addresses import Scope, canonical, is_login, is_pdf, resolve
from retrieval.sources.fetching import REDIRECTS, Fetched, fetch
from retrieval.sources.outcomes import Outcome
from retrieval.sources.reading.directives import directives_in
from retrieval.sources.reading.sitemaps import read_sitemap
from retrieval.sources.reading.survey import survey

MAX_HTML_BYTES = 5 * MEGABYTE
HTML_TYPES = ("text/html", "application/xhtml+xml")
# Kept among a page's validators, so that it is forgotten with the next sound reading.
DOUBTED_SINCE = "doubted_since"


@dataclass(frozen=True)
class Visit:
    outcome: Outcome | None = None  # None if there is content to import
    detail: str = ""
    retry_after: float = 0
    # None if the page did not show its own, so that those of its last good reading still hold.
    links: list[str] | None = None
    lists_sitemaps: bool = False
    canonical: str | None = None
    content: bytes = b""
    is_pdf: bool = False
    title: str = ""
    digest: str = ""
    doubtful_text: str = ""
    has_password: bool = False
    validators: dict[str, str] = field(default_factory=dict)


def visit_page(
    url: str, scope: Scope, known: SourcePage | None, *, is_start: bool = False
) -> Visit:
    def is_same_page(target: str) -> bool:
        # The start's redirects tell how the website spells its address, so none is passed over.
        return (canonical(target) if is_start else scope.spelling_of(target)) == url

    document = known and known.document
    is_sound = known and document and document.status != Status.FAILED
    validators = dict(known.validators) if known and is_sound else {}
    validators.pop(DOUBTED_SINCE, None)
    fetched = fetch(url, follows=is_same_page, validators=validators)
    directives = directives_in(fetched.headers.get_all("X-Robots-Tag", []))
    body_digest = hashlib.sha256(fetched.body).hexdigest()
    is_same_body = not fetched.outcome and validators.get("body") == body_digest
    if fetched.outcome == Outcome.UNCHANGED and not validators:
        return Visit(Outcome.HTTP_ERROR, fetched.detail)
    if is_same_body or fetched.outcome == Outcome.UNCHANGED:
        outcome = Outcome.NOINDEX if "noindex" in directives else Outcome.UNCHANGED
        return Visit(outcome, validators=validators | fetched.validators)
    if fetched.outcome:
        return _without_content(fetched.outcome, fetched.detail, fetched.retry_after)
    if fetched.body.startswith(b"%PDF-"):
        visit = Visit(links=[], content=fetched.body, is_pdf=True, digest=body_digest)
    else:
        visit = _read_html(fetched, scope, directives)
    # A notice often says noindex of itself, which is nothing about the page behind it.
    if "noindex" in directives and visit.outcome is None:
        return replace(visit, outcome=Outcome.NOINDEX)
    return replace(visit, validators={**fetched.validators, "body": body_digest})


def visit_sitemap(url: str, scope: Scope) -> Visit:
    fetched = fetch(url, follows=scope.is_on_host)
    if fetched.outcome:
        return _without_content(fetched.outcome, fetched.detail, fetched.retry_after)
    if (sitemap := read_sitemap(fetched.body)) is None:
        return Visit(Outcome.UNREADABLE)
    addresses, is_index = sitemap
    urls = filter(None, (scope.spelling_of(address, url) for address in addresses))
    if is_index:
        links = list(filter(scope.is_on_host, urls))
    else:  # a PDF elsewhere on the host counts only if one of our pages links to it
        links = scope.worth_noting(list(filter(scope.holds, urls)), url)
    return Visit(Outcome.UNCHANGED, links=links, lists_sitemaps=is_index)


def _without_content(outcome: Outcome, detail: str, retry_after: float = 0) -> Visit:
    if outcome not in REDIRECTS:
        return Visit(outcome, detail, retry_after)
    if is_login(detail):
        return Visit(Outcome.LOGIN)
    target = canonical(detail)
    return Visit(outcome, target) if target else Visit(Outcome.UNREADABLE)


def _read_html(fetched: Fetched, scope: Scope, directives: set[str]) -> Visit:
    """Adds the page's own directives to those given."""
    is_untyped = "Content-Type" not in fetched.headers and b"<" in fetched.body[:100]
    if fetched.headers.get_content_type() not in HTML_TYPES and not is_untyped:
        return Visit(Outcome.UNSUPPORTED)
    if len(fetched.body) > MAX_HTML_BYTES:
        return Visit(Outcome.TOO_LARGE)
    content = fetched.self_describing_body
    page = survey(content)
    base = resolve(page.base, fetched.url) or fetched.url
    directives |= directives_in(page.robots)
    links = [] if "nofollow" in directives else scope.worth_noting(page.links, base)
    target = page.refresh and canonical(page.refresh, base)
    if target and target != canonical(fetched.url) and page.notice in ("", Outcome.EMPTY):
        return _without_content(Outcome.REDIRECTED, target)
    if page.notice in (Outcome.EMPTY, Outcome.JAVASCRIPT):  # its menu may still lead somewhere
        return Visit(Outcome(page.notice), links=links)
    if page.notice:
        return Visit(Outcome(page.notice))
    if is_pdf(fetched.url):  # a page in a PDF's place is some notice that we do not know
        return Visit(Outcome.UNREADABLE)
    return Visit(
        links=links,
        canonical=scope.spelling_of(page.canonical, base) if page.canonical else None,
        content=content,
        title=page.title,
        digest=page.digest,
        doubtful_text=page.doubtful_text,
        has_password=page.has_password,
    )
