from django.db import models
from django.utils import timezone

from tenants.models.organization import TenantModel
from tenants.models.user import User


class Submission(TenantModel):
    """A form that was just sent, so that its repeat can get the same answer."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    digest = models.CharField(max_length=64)
    answer = models.TextField(blank=True)  # encrypted, and empty while the view runs
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint("organization", "digest", name="one_submission_per_digest")
        ]
