from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Exists, OuterRef

from tenants.models import TenantModel


class DaySummaryQuerySet(models.QuerySet["DaySummary"]):
    def still_true(self) -> "DaySummaryQuerySet":
        changes = LateChange.objects.filter(
            organization=OuterRef("organization"),
            moment__gte=OuterRef("start"),
            moment__lt=OuterRef("end"),
        )
        return self.filter(~Exists(changes))


class DaySummary(TenantModel):
    """The dashboard's sums for one past day. It holds numbers, and nobody's words or id."""

    start = models.DateTimeField()
    end = models.DateTimeField()
    # {"runs": [[site's id or null, {"failed": 2}]]}
    sums = models.JSONField(encoder=DjangoJSONEncoder)

    objects = DaySummaryQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("organization", "start", name="one_summary_a_day")]


class LateChange(TenantModel):
    """A conversation or a run of a past moment was added, changed or deleted.

    Triggers write these, with `note_late_inbox_conversation` and `note_late_agents_run`, so no way
    of changing a row can forget to. Nothing is unique here, so no writer waits for another.
    """

    moment = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["organization", "moment"], name="late_changes")]
