from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from inbox.models.message import MAX_TEXT_LENGTH
from tenants.errors import Refused
from tenants.text import storable


class MessageText(forms.CharField):
    default_error_messages = {
        "required": _("Write something first."),
        "max_length": _("A message may have %(limit_value)d characters. This has %(show_value)d."),
    }

    def to_python(self, value: Any) -> str | None:
        # Browsers count a line break as one character, and then send two.
        return super().to_python(storable(value or "").replace("\r\n", "\n"))


class ComposerForm(forms.Form):
    text = MessageText(max_length=MAX_TEXT_LENGTH)

    def cleaned_or_refused(self) -> dict[str, Any]:
        for field, errors in self.errors.items():
            raise Refused("invalid", str(errors[0]), field)
        return self.cleaned_data


class MessageForm(ComposerForm):
    private = forms.BooleanField(required=False)
    external_id = forms.SlugField(max_length=255, required=False)


class DraftForm(ComposerForm):
    draft_id = forms.IntegerField()
