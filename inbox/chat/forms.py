from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from inbox.chat.phones import read_phone
from inbox.models.conversation import MAX_COMMENT_LENGTH
from inbox.models.message import MAX_TEXT_LENGTH
from tenants.errors import Refused
from tenants.lib.text import storable

MAX_ID = 2**63 - 1
# Where a number with no country code may be, by the organization's language.
PHONE_REGIONS = {"pt-br": "BR"}


class Words(forms.CharField):
    def to_python(self, value: Any) -> str | None:
        return super().to_python(storable(value or "").replace("\r\n", "\n"))


class VisitorForm(forms.Form):
    def checked(self) -> dict[str, Any]:
        for field, errors in self.errors.items():
            raise Refused("invalid", str(errors[0]), field)
        return self.cleaned_data


class PageForm(VisitorForm):
    after = forms.IntegerField(min_value=0, max_value=MAX_ID, required=False)
    before = forms.IntegerField(min_value=0, max_value=MAX_ID, required=False)


class SeenForm(VisitorForm):
    through = forms.IntegerField(min_value=0, max_value=MAX_ID)


class MessageForm(VisitorForm):
    client_id = forms.RegexField(r"\A[A-Za-z0-9_-]{1,64}\Z")
    text = Words(max_length=MAX_TEXT_LENGTH, required=False)
    page_url = Words(required=False)
    page_title = Words(required=False)
    wants_person = forms.BooleanField(required=False)


class RatingForm(VisitorForm):
    conversation = forms.IntegerField(min_value=1, max_value=MAX_ID)
    rating = forms.IntegerField(min_value=1, max_value=5)
    comment = Words(max_length=MAX_COMMENT_LENGTH, required=False)


class ContactForm(VisitorForm):
    name = Words(max_length=200, required=False)
    reach = Words(max_length=254)

    def details(self, language: str, browser_language: str = "") -> dict[str, str]:
        """Holds both ways to reach them, so that a correction leaves nothing of the mistake."""
        given = self.checked()
        reach, name = given["reach"], " ".join(given["name"].split())
        if "@" in reach:
            details = {"email": _email(reach), "phone": ""}
        else:
            phone = read_phone(reach, PHONE_REGIONS.get(language), browser_language or language)
            details = {"email": "", "phone": phone}
        return details | ({"name": name} if name else {})


def _email(text: str) -> str:
    try:
        validate_email(text)
    except ValidationError as error:
        raise Refused("invalid", _("That e-mail does not look right."), "reach") from error
    return text
