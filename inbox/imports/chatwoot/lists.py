"""Reads Chatwoot's lists whole, though their pages shift while people use it."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import TypeVar

from inbox.imports.chatwoot.client import Failed
from inbox.imports.chatwoot.job import Job
from tenants.lib.lenient_json import LenientJson

T = TypeVar("T")

MAX_PASSES = 4
FAILED_PAGES_IN_A_ROW = 3
LARGEST_ID = 2**63
UNKNOWN_ORDER = (400, 422, 500)
# In this order, what happens meanwhile only adds to a list's end. Old versions ignore it.
OLDEST_FIRST = {"contacts": {"sort": "created_at"}, "conversations": {"sort_by": "created_at_asc"}}


def id_of(record: LenientJson) -> int:
    return record["id"].number(LARGEST_ID) or 0


def records_in(answer: LenientJson) -> list[LenientJson]:
    """Each list has its own wrapping."""
    return answer["data"]["payload"].each() or answer["payload"].each() or answer.each()


def unpaged(job: Job, kind: str, path: str) -> list[LenientJson]:
    try:
        return records_in(job.chatwoot.get(path))
    except Failed as failure:
        _note_failure(job, kind, failure)
        return []


def paged(
    job: Job, kind: str, path: str, read: Callable[[LenientJson], T], **query: str
) -> dict[int, T]:
    """By id. It starts over while there is a sign that a record slipped between two pages."""
    found: dict[int, T] = {}
    task = job.progress.add_task(f"Listing {kind}", total=None)
    for number in range(MAX_PASSES):
        # Records of one moment have no fixed order, so every other pass takes the usual one.
        order = {} if number % 2 else OLDEST_FIRST.get(kind, {})
        known, totals, without_id = len(found), [], 0
        listed: list[int] = []
        for records, total in _pages(job, kind, path, query, order):
            listed += filter(None, map(id_of, records))
            found |= {id_of(each): read(each) for each in records if id_of(each)}
            without_id += sum(not id_of(each) for each in records)
            totals += [total] if total else []
            job.progress.update(task, completed=len(found), total=total or None)
        missing = totals[-1] - len(found) - without_id if totals else 0
        # One that comes twice was pushed down by another, which went to a page already read.
        has_shifted = len(set(totals)) > 1 or len(set(listed)) < len(listed)
        if len(found) == known or (missing <= 0 and not has_shifted):
            break
    for _record in range(without_id):
        job.report.skip(kind, "", "an id was missing")
    if missing > 0:
        job.report.remark(f"Chatwoot counts {missing} more {kind} than it listed")
    job.progress.update(task, completed=len(found), total=len(found))
    return found


def _pages(
    job: Job, kind: str, path: str, query: dict[str, str], order: dict[str, str]
) -> Iterator[tuple[list[LenientJson], int]]:
    """Each with the number of records that Chatwoot then says there are, or 0."""
    previous: list[int] = []
    failures = 0
    for page in count(1):
        try:
            answer = job.chatwoot.get(path, **query, **order, page=page)
        except Failed as failure:
            if page == 1 and order and failure.status in UNKNOWN_ORDER:
                yield from _pages(job, kind, path, query, {})
                return
            if previous and failure.status == 404:  # past the last page
                return
            _note_failure(job, kind, failure, page)
            failures += 1
            if failures == FAILED_PAGES_IN_A_ROW or 400 <= failure.status < 500:
                return
            continue
        records, failures = records_in(answer), 0
        ids = [id_of(record) for record in records]
        if not records or ids == previous:  # a server that knows no pages repeats itself
            return
        previous, meta = ids, answer["data"]["meta"] or answer["meta"]
        yield records, (meta["all_count"] or meta["count"] or meta["articles_count"]).number() or 0


def _note_failure(job: Job, kind: str, failure: Failed, page: int = 0) -> None:
    if failure.status == 404:
        job.report.remark(f"Skipped {kind}, which this Chatwoot does not offer (HTTP 404)")
    elif failure.status in (401, 403) and kind != "conversations" and page <= 1:
        job.report.remark(f"Skipped {kind}, which this token may not read ({failure})")
    else:
        job.report.remark(
            f"Some {kind} could not be listed ({failure})", f"page {page}" if page else ""
        )
        job.report.is_incomplete = True
