from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from inbox.models.conversation import Conversation
from tenants.models import TenantModel


class Colour(models.TextChoices):
    GREY = "grey", _("Grey")
    RED = "red", _("Red")
    ORANGE = "orange", _("Orange")
    GREEN = "green", _("Green")
    BLUE = "blue", _("Blue")
    PURPLE = "purple", _("Purple")


class Label(TenantModel):
    name = models.CharField(_("name"), max_length=40)
    colour = models.CharField(_("colour"), max_length=6, choices=Colour, default=Colour.GREY.value)

    class Meta:
        verbose_name = _("label")
        verbose_name_plural = _("labels")
        ordering = [Lower("name")]
        constraints = [
            models.UniqueConstraint("organization", Lower("name"), name="one_label_per_name")
        ]

    def __str__(self) -> str:
        return self.name


class Labelling(TenantModel):
    conversation = models.ForeignKey(Conversation, models.CASCADE, db_index=False)
    label = models.ForeignKey(Label, models.CASCADE)

    class Meta:
        constraints = [models.UniqueConstraint("conversation", "label", name="labelled_once")]
