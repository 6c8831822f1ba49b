"""Chatwoot's help-centre articles as documents."""

import hashlib
import json
from urllib.parse import quote

from django.db import transaction

from audit.trail import SYSTEM
from inbox.imports.chatwoot.job import Job
from inbox.imports.chatwoot.lists import paged, unpaged
from inbox.imports.people import Outcome
from retrieval.actions import Upload, put_document
from retrieval.models import MAX_TITLE_LENGTH, Document
from tenants.errors import Refused
from tenants.lib.lenient_json import LenientJson

PUBLISHED = ("published", "1")


def import_articles(job: Job, site_id: int | None) -> None:
    for portal in unpaged(job, "articles", "portals"):
        path = f"portals/{quote(portal['slug'].text(), safe='')}/articles"
        articles = paged(job, "articles", path, lambda record: record)
        for id, article in job.progress.track(sorted(articles.items()), description="Articles"):
            is_public = article["status"].text() in PUBLISHED and not portal["archived"].value
            with job.one_of("articles", id):
                job.report.count("articles", _import(job, id, article, is_public, site_id))
                if not is_public:
                    job.report.remark(
                        "Unpublished, as they are not public in Chatwoot: articles", id
                    )


@transaction.atomic
def _import(
    job: Job, id: int, article: LenientJson, is_public: bool, site_id: int | None
) -> Outcome:
    """It follows Chatwoot only when it has changed there, so edits made here usually stay."""
    key = job.key("articles", id)
    title, text = article["title"].text(MAX_TITLE_LENGTH), article["content"].text()
    state = {"digest": hashlib.sha256(json.dumps([title, text, is_public]).encode()).hexdigest()}
    mark = job.mark_of(key)
    if mark and not Document.objects.filter(external_id=key).exists():
        raise Refused("gone", "they were deleted here after an earlier import")
    if mark and mark.state == state:
        return Outcome.UNCHANGED
    if not text:
        raise Refused("empty", "there is no text")
    if not job.dry_run:
        place = {} if mark else {"site_id": site_id}
        upload = Upload.of_text(title, text, key)
        put_document(job.organization, upload, actor=SYSTEM, is_published=is_public, **place)
        job.mark(key, state=state)
    return Outcome.UPDATED if mark else Outcome.ADDED
