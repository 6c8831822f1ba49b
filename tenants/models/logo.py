from django.db import models
from django.utils.translation import gettext_lazy as _

from tenants.models.organization import TenantModel


class Logo(TenantModel):
    """Never edited. A replacement is a new row, so an address with its id can be cached."""

    content = models.BinaryField()
    content_type = models.CharField(max_length=20)

    class Meta:
        verbose_name = _("logo")
        constraints = [models.UniqueConstraint("organization", name="one_logo")]
