from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _


class Classification(models.TextChoices):
    PUBLIC = "public", _("Public")
    INTERNAL = "internal", _("Internal")
    CONFIDENTIAL = "confidential", _("Confidential")
    RESTRICTED = "restricted", _("Restricted")


class Role(models.TextChoices):
    """From least to most: each may do all that the one before it may.

    A gateway's key is the exception: it alone opens the routes that imitate Chatwoot's.
    """

    GATEWAY = "gateway", _("WhatsApp gateway")
    CLIENT = "client", _("Client")
    OPERATOR = "operator", _("Operator")
    ADMIN = "admin", _("Admin")


def public_only() -> list[str]:
    return [Classification.PUBLIC.value]


def classifications_field(verbose_name: Any, **options: Any) -> "ArrayField[Any, Any]":
    return ArrayField(
        models.CharField(max_length=12, choices=Classification),
        verbose_name=verbose_name,
        default=public_only,
        blank=True,
        **options,
    )
