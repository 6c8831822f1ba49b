"""The only way that events leave the trail."""

from django.conf import settings
from django.db import connection, transaction

from audit.models import Event
from audit.trail import SYSTEM

BATCH_SIZE = 5000


def expire_events() -> int:
    """Deletes the current tenant's events that are past their time, and returns how many."""
    total = 0
    while count := _expire_batch():
        total += count
    return total


@transaction.atomic
def _expire_batch() -> int:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT organization_id, count(*) FROM balcao_expire_events(%s, %s) GROUP BY 1",
            [settings.AUDIT_RETENTION_DAYS, BATCH_SIZE],
        )
        organization_id, count = cursor.fetchone() or (0, 0)
    if count:
        Event.objects.create(
            organization_id=organization_id,
            action="audit.expired",
            actor_kind=SYSTEM.kind,
            target_type="tenants.organization",
            target_id=organization_id,
            data={"count": count},
        )
    return int(count)
