"""Carries out the erasures that this database has not heard of."""

from collections.abc import Iterable
from datetime import datetime
from functools import reduce
from operator import or_

from django.db import connection
from django.db.models import Q

from config.models import ErasureEntry
from config.ops.backups.erasures.record import Erasure, Row, digest_of
from inbox.models import Arrival, Contact, Conversation
from inbox.privacy.actions import erase_again
from inbox.privacy.deletion import atomic_despite_deadlocks
from tenants.scope import tenant


def repeat(erasures: Iterable[Erasure], *, is_running: bool) -> int:
    """Returns how many of them found someone."""
    known = set(ErasureEntry.objects.values_list("key", flat=True))
    count = 0
    for erasure in sorted(erasures, key=lambda each: each.erased_at):
        if erasure.key not in known:
            with tenant(erasure.organization_id):
                count += _repeat(erasure, is_running)
    return count


@atomic_despite_deadlocks
def _repeat(erasure: Erasure, is_running: bool) -> bool:
    ErasureEntry.objects.create(key=erasure.key, content=erasure.model_dump(mode="json"))
    named = Conversation.objects.filter(_is_one_of(erasure.conversations, erasure.erased_at))
    # An import backdates its conversations, but not their contacts.
    undated = [row.id for row in erasure.conversations if not row.created_at]
    named = named.exclude(id__in=undated, contact__created_at__gt=erasure.erased_at)
    person = Contact.objects.filter(_is_one_of([erasure.contact], erasure.erased_at)).first()
    ids = set(named.values_list("id", flat=True))
    # Before a merge or a sign-in, some of the conversations were another contact's.
    others = {each for each in Contact.objects.filter(conversations__in=ids) if each != person}
    if erasure.site_ids is None:
        merged = _is_one_of([Row(id=id) for id in erasure.merged_ids], erasure.erased_at)
        others.update(Contact.objects.filter(merged, conversations=None))
    erased = [
        erase_again(
            each,
            erasure.site_ids,
            erasure.erased_at,
            only=None if each.pk in erasure.merged_ids else ids,
        )
        for each in others
    ]
    if person:
        erased.append(erase_again(person, erasure.site_ids, erasure.erased_at))
    erased.append(_drop_arrivals(erasure))
    if not is_running:
        connection.run_on_commit.clear()  # no broker is there, and no page to tell
    return any(erased)


def _is_one_of(rows: list[Row], erased_at: datetime) -> Q:
    return reduce(
        or_,
        (
            Q(id=row.id, created_at=row.created_at)
            if row.created_at
            else Q(id=row.id, created_at__lte=erased_at)
            for row in rows
        ),
        Q(pk=None),
    )


def _drop_arrivals(erasure: Erasure) -> bool:
    """Messages that a channel had delivered, and that were not yet a contact's."""
    digests = set(erasure.message_digests)
    waiting = Arrival.objects.values_list("id", "event__external_id") if digests else []
    theirs = [id for id, external_id in waiting if digest_of(str(external_id)) in digests]
    return bool(Arrival.objects.filter(id__in=theirs).delete()[0])
