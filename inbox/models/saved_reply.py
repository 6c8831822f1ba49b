import re

from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from inbox.markup import as_plain_text
from inbox.models.contact import Contact
from inbox.models.message import MAX_TEXT_LENGTH
from tenants.models import TenantModel

_BLANK = re.compile(r"(?P<lead>,? ?)\{\{? ?(?P<field>name|first_name) ?\}?\}", re.IGNORECASE)


class SavedReply(TenantModel):
    shortcut = models.SlugField(
        _("shortcut"),
        max_length=40,
        allow_unicode=True,
        db_index=False,
        help_text=_("Operators type / and then this word."),
    )
    text = models.TextField(
        _("text"),
        max_length=MAX_TEXT_LENGTH,
        help_text=_("{name} becomes the customer's name, and {first_name} its first word."),
    )

    class Meta:
        verbose_name = _("saved reply")
        verbose_name_plural = _("saved replies")
        ordering = [Lower("shortcut")]
        constraints = [
            models.UniqueConstraint(
                "organization", Lower("shortcut"), name="one_reply_per_shortcut"
            )
        ]

    def __str__(self) -> str:
        return f"/{self.shortcut}"

    def filled_for(self, contact: Contact) -> str:
        names = {"name": contact.name, "first_name": "".join(contact.name.split()[:1])}

        def fill(blank: re.Match[str]) -> str:
            # With no name, "Hi, {name}!" becomes "Hi!".
            name = names[blank["field"].lower()]
            return name and blank["lead"] + as_plain_text(" ".join(name.split()))

        return _BLANK.sub(fill, self.text)
