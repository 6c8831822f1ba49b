"""What an admin does to a source."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.trail import apply_changes, record
from retrieval.access import check_may_give, widens
from retrieval.actions import move_document, remove_documents
from retrieval.models import Document, Source, SourceStatus, Stage
from retrieval.sources import leases, syncs
from retrieval.sources.addresses import typed_address
from tenants.errors import Conflict, Forbidden, NotFound
from tenants.models import Grant
from tenants.postgres.locks import lock

SOURCES_PER_ORGANIZATION = 50


@transaction.atomic
def add_source(grant: Grant, url: str, **values: Any) -> Source:
    """`values` may hold every_hours, max_pages, site_id, classification and is_paused."""
    source = Source(organization_id=grant.organization_id, url=typed_address(url), **values)
    check_may_give(grant, source)
    check_is_new(source)
    if Source.objects.count() >= SOURCES_PER_ORGANIZATION:
        message = _("An organization can have %(limit)d websites. Delete one first.")
        raise Conflict("too_many_sources", message % {"limit": SOURCES_PER_ORGANIZATION})
    syncs.begin(source)
    source.save()
    record("source.added", source, actor=grant.actor, url=source.url)
    syncs.wake_worker()
    return source


def check_is_new(source: Source) -> None:
    lock(f"sources:{source.organization_id}")
    spellings = [source.url.rstrip("/"), source.url.rstrip("/") + "/"]
    same = Source.objects.filter(url__in=spellings, site_id=source.site_id)  # type: ignore[misc]
    if same.exclude(id=source.pk or 0).exists():
        raise Conflict("source_exists", _("This address has already been added."), "url")


@transaction.atomic
def change_source(grant: Grant, source_id: int, values: dict[str, Any]) -> Source:
    source = _lock_for_change(grant, source_id)
    if "url" in values:
        values = values | {"url": typed_address(values["url"])}
    changes = apply_changes(source, values)
    if not changes:
        return source
    check_may_give(grant, source)
    if changes.keys() & {"url", "site_id"}:
        check_is_new(source)
    if changes.keys() & {"classification", "site_id"}:
        _move_documents(grant, source, changes)
    if "url" in changes:
        _check_reaches_documents(grant, source)
        source.root = ""
        source.pages.update(validators={})  # each page's links were kept for the old address
    _reschedule(source, changes)
    source.save()
    record("source.changed", source, actor=grant.actor, changes=changes)
    return source


@transaction.atomic
def sync_source(grant: Grant, source_id: int) -> Source:
    """During a sync, another follows it, since pages that were read may have changed since."""
    source = _lock_for_change(grant, source_id)
    if source.status != SourceStatus.SYNCING:
        _restart(source)
    elif source.stage != Stage.STARTING:
        source.is_wanted_again = True
    source.save()
    record("source.sync_requested", source, actor=grant.actor)
    return source


@transaction.atomic
def restore_pages(grant: Grant, source_id: int) -> Source:
    """Imports again the pages whose documents an admin deleted."""
    source = _lock_for_change(grant, source_id)
    source.pages.filter(document=None).update(digest="", validators={})
    record("source.pages_restored", source, actor=grant.actor)
    return sync_source(grant, source_id)


@transaction.atomic
def delete_source(grant: Grant, source_id: int) -> None:
    """With its documents."""
    source = _lock_for_change(grant, source_id)
    _check_reaches_documents(grant, source)
    record("source.deleted", source, actor=grant.actor, url=source.url)
    remove_documents(source.documents(), actor=grant.actor)
    source.delete()


def reaches_documents(grant: Grant, source: Source) -> bool:
    """One may have been given a classification or a site that this admin lacks."""
    theirs = Document.objects.visible_to(grant)
    if grant.site_ids is not None:
        theirs = theirs.filter(~Q(site=None))
    return not source.documents().exclude(id__in=theirs.values("id")).exists()


def _lock_for_change(grant: Grant, source_id: int) -> Source:
    source = Source.objects.visible_to(grant).select_for_update().filter(id=source_id).first()
    if source is None:
        raise NotFound
    check_may_give(grant, source)
    return source


def _check_reaches_documents(grant: Grant, source: Source) -> None:
    if not reaches_documents(grant, source):
        raise Forbidden("beyond_own_access", _("Some of its documents are outside your access."))


def _move_documents(grant: Grant, source: Source, changes: dict[str, dict[str, Any]]) -> None:
    """A document that an admin has moved on its own never gains readers this way."""
    _check_reaches_documents(grant, source)
    for document in source.documents().select_for_update(of=["self"]).order_by("id"):
        audience = {
            name: changes[name]["new"]
            for name in changes.keys() & {"classification", "site_id"}
            if getattr(document, name) == changes[name]["old"]
            or not widens(name, getattr(document, name), changes[name]["new"])
        }
        move_document(document, audience, actor=grant.actor)


def _reschedule(source: Source, changes: dict[str, Any]) -> None:
    is_syncing = source.status == SourceStatus.SYNCING
    if source.is_paused:
        if is_syncing and changes.keys() & {"is_paused", "url"}:
            leases.revoke(source)
            syncs.stop(source)
        if source.status != SourceStatus.SYNCING:
            source.work_due_at = None
    elif changes.keys() & {"url", "max_pages"} or ("is_paused" in changes and not is_syncing):
        _restart(source)
    elif "every_hours" in changes and not is_syncing:
        last = source.synced_at or timezone.now()
        source.work_due_at = last + timedelta(hours=source.every_hours)


def _restart(source: Source) -> None:
    leases.revoke(source)
    syncs.begin(source)
    syncs.wake_worker()
