from django.db import models
from django.utils.translation import gettext_lazy as _


class Priority(models.TextChoices):
    """From lowest to highest."""

    LOW = "low", _("Low")
    NORMAL = "normal", _("Normal")
    HIGH = "high", _("High")
    URGENT = "urgent", _("Urgent")


class HandoffReason(models.TextChoices):
    CUSTOMER_REQUEST = "CUSTOMER_REQUEST", _("Asked for a person")
    FRUSTRATION = "FRUSTRATION", _("Customer is upset")
    NO_ANSWER = "NO_ANSWER", _("No answer in the documents")
    NEEDS_ACTION = "NEEDS_ACTION", _("Needs someone to act")
    AI_ERROR = "AI_ERROR", _("The AI failed")
    LIMIT = "LIMIT", _("The AI reached a limit")
