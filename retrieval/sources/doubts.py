"""Holds back what may be a notice in words that we do not know, but not for ever."""

import re
from datetime import datetime, timedelta

from django.utils import timezone

from retrieval.models import SourcePage
from retrieval.sources.outcomes import Outcome
from retrieval.sources.reading.notices import TITLE_SEPARATOR
from retrieval.sources.visits import DOUBTED_SINCE, Visit
from tenants.lib.text import fold

LONGEST_DOUBT = timedelta(days=3)  # outlasts a weekend's maintenance


def looks_like_a_notice(page: SourcePage, visit: Visit) -> bool:
    """An edit keeps a page's title, most of its words or its length."""
    if not visit.doubtful_text or visit.digest == page.digest or page.document is None:
        return False
    old_text = page.document.text
    old, new = _words(old_text), _words(visit.doubtful_text)
    if len(old & new) >= len(old) / 2:
        return False
    if visit.outcome == Outcome.NOINDEX or visit.has_password:
        return True
    # The shop's name, which follows the page's own, stays on a notice too.
    keeps_title = visit.title == page.title or (
        _words(TITLE_SEPARATOR.split(page.title)[0]) & _words(visit.title)
    )
    return not keeps_title and len(visit.doubtful_text) < len(old_text) / 2


def has_lasted(page: SourcePage) -> bool:
    """The first doubt starts the clock. The caller saves the page."""
    since = page.validators.setdefault(DOUBTED_SINCE, timezone.now().isoformat())
    return timezone.now() - datetime.fromisoformat(since) >= LONGEST_DOUBT


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", fold(text)))
