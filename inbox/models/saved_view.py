from typing import Self
from urllib.parse import urlencode

from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from inbox.models.saved_reply import shared_or_own
from tenants.models import Grant, Member, TenantModel

MAX_NAME_LENGTH = 40


class SavedViewQuerySet(models.QuerySet["SavedView"]):
    def usable_by(self, grant: Grant) -> Self:
        found = self.filter(shared_or_own(grant))
        if grant.site_ids is None:
            return found
        slugs = list(grant.sites().values_list("slug", flat=True))
        is_of_no_site = ~Q(filters__has_key="site")
        return found.filter(is_of_no_site | Q(filters__site__in=slugs) | Q(member__isnull=False))


class SavedView(TenantModel):
    """One of the inbox's lists with its filters, under a name."""

    # Whose own it is. Null is the whole team's.
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+", db_index=False)
    name = models.CharField(_("name"), max_length=MAX_NAME_LENGTH)
    # As in the inbox's address. Never a search, whose words may name a customer.
    filters = models.JSONField()

    objects = SavedViewQuerySet.as_manager()

    class Meta:
        verbose_name = _("saved view")
        verbose_name_plural = _("saved views")
        ordering = [Lower("name"), "id"]
        constraints = [
            models.UniqueConstraint(
                "organization",
                Lower("name"),
                "member",
                nulls_distinct=False,
                name="one_view_per_name",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def query(self) -> str:
        return urlencode(sorted(self.filters.items()))
