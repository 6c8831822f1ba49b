"""Beginning and ending a sync. The caller has locked the source, and saves it."""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from audit.trail import SYSTEM, record
from retrieval.models import Source, SourceStatus, Stage
from retrieval.sources.frontier import UNLINKED
from retrieval.sources.outcomes import Outcome
from tenants.lib.after_commit import enqueue

# A daily sync that meets a short outage should not leave its pages stale for another day.
RETRY_AFTER_FAILURE = timedelta(hours=6)


def wake_worker(at: datetime | None = None) -> None:
    enqueue("retrieval.tasks.sync_sources", at=at)


def begin(source: Source) -> None:
    source.status, source.stage, source.problem = SourceStatus.SYNCING, Stage.STARTING, None
    source.start_url, source.robots = source.url, None
    source.requests = source.failures = 0
    source.reached_limit = source.is_wanted_again = False
    source.work_due_at = timezone.now()


def requeue_known_pages(source: Source) -> None:
    """Once the website has opened. Until then, the last sync's outcomes stay on show."""
    is_a_waypoint = Q(is_linked=True) & (~Q(links=[]) | Q(outcome=Outcome.DUPLICATE))
    remembered = ~Q(digest="") | is_a_waypoint
    source.pages.exclude(remembered).delete()
    fresh = {"rank": UNLINKED, "is_linked": False, "attempts": 0}
    source.pages.update(**fresh, outcome="", new_digest="", new_title="", new_content=None)


def end(source: Source, problem: str | None = None, detail: str = "", wait: float = 0) -> None:
    """`wait` is how long the website asked to be left alone."""
    stop(source)
    interval = timedelta(hours=source.every_hours)
    if problem:
        source.status, source.problem = SourceStatus.FAILED, {"code": problem, "detail": detail}
        interval = max(min(interval, RETRY_AFTER_FAILURE), timedelta(seconds=wait))
        record("source.failed", source, actor=SYSTEM, problem=problem)
    else:
        source.synced_at = timezone.now()
        record("source.synced", source, actor=SYSTEM, pages=source.documents().count())
    source.work_due_at = None if source.is_paused else timezone.now() + interval
    if source.is_wanted_again and not wait:
        begin(source)


def stop(source: Source) -> None:
    source.status, source.stage, source.problem = SourceStatus.READY, "", None
    source.pages.filter(new_content__isnull=False).update(new_content=None)
