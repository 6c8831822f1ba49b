import json
from contextlib import suppress
from typing import Any, Self

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from inbox.channels.email.incoming.head import LONGEST_SUBJECT
from inbox.chat.forms import MAX_ID, Words
from inbox.contacts import attributes
from inbox.models import Contact
from inbox.models.message import MAX_TEXT_LENGTH
from tenants.lib.stale_forms import KeepsOthersChanges

ATTRIBUTE = "attribute."
DETAILS = ("name", "phone", "email")


def _input(**more: str) -> forms.TextInput:
    return forms.TextInput({"autocomplete": "off", "dir": "auto", **more})


class ContactForm(KeepsOthersChanges, forms.Form):
    """A field for each attribute, so that two people may change different ones at once."""

    name = Words(label=_("Name"), max_length=200, required=False, widget=_input())
    phone = Words(label=_("Phone"), max_length=50, required=False, widget=_input(inputmode="tel"))
    email = Words(
        label=_("E-mail"), max_length=254, required=False, widget=_input(inputmode="email")
    )
    new_name = Words(
        label=_("Name"), max_length=attributes.MAX_NAME_LENGTH, required=False, widget=_input()
    )
    new_value = Words(
        label=_("Value"), max_length=attributes.MAX_VALUE_LENGTH, required=False, widget=_input()
    )

    def __init__(self, contact: Contact, data: QueryDict | None = None) -> None:
        self.contact = contact
        # Also those that were on the page, and that someone else has removed since.
        posted = [key.removeprefix(ATTRIBUTE) for key in data or () if key.startswith(ATTRIBUTE)]
        self.attribute_names = sorted({*contact.attributes, *posted}, key=str.casefold)
        initial = {name: getattr(contact, name) for name in DETAILS}
        for name in self.attribute_names:
            initial[ATTRIBUTE + name] = _as_text(contact.attributes.get(name, ""))
        if data is not None:  # what was not on the page stays as it is
            data = data.copy()
            for name, value in initial.items():
                data.setdefault(name, value)
        super().__init__(data, initial=initial, auto_id="contact-%s", label_suffix="")
        for number, name in enumerate(self.attribute_names):
            self.fields[ATTRIBUTE + name] = Words(
                label=name.replace("_", " "), required=False, widget=_input(id=f"contact-{number}")
            )
        for name, value in initial.items():
            if "\n" in value:  # which a browser would drop from a one-line field
                self.fields[name].widget = forms.Textarea(
                    {**self[name].field.widget.attrs, "rows": 3}
                )

    def with_focus(self) -> Self:
        """On the first field that is wrong, or else the first of all."""
        first = next((name for name in self.errors if name in self.fields), "name")
        self.fields[first].widget.attrs["autofocus"] = True
        return self

    def detail_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in DETAILS]

    def attribute_fields(self) -> list[forms.BoundField]:
        return [self[ATTRIBUTE + name] for name in self.attribute_names]

    def clean(self) -> None:
        name, value = (self.cleaned_data.get(each) for each in ("new_name", "new_value"))
        if "" in (name, value) and (name or value):
            missing = "new_value" if name else "new_name"
            self.add_error(missing, _("An attribute needs both a name and a value."))

    def changes(self) -> dict[str, Any]:
        """Only what its user changed, for `edit_contact`."""
        given = self.cleaned_data
        changed = {name for name, was in self.initial.items() if given[name].split() != was.split()}
        stored = self.contact.attributes
        theirs = {
            name: _as_value(given[ATTRIBUTE + name], stored.get(name, ""))
            for name in self.attribute_names
            if ATTRIBUTE + name in changed
        }
        if given["new_name"]:
            theirs[given["new_name"]] = given["new_value"]
        details = {name: given[name] for name in DETAILS if name in changed}
        return details | {"attributes": attributes.checked(theirs)}


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _as_value(text: str, stored: Any) -> Any:
    """A number stays a number, and true or false one of those, if what was typed still is."""
    if not isinstance(stored, str):
        with suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(text), int | float):
                return value
    return text


class OpeningForm(forms.Form):
    channel = forms.IntegerField(min_value=1, max_value=MAX_ID)
    external_id = forms.RegexField(r"\A[0-9a-f]{32}\Z")
    subject = Words(max_length=LONGEST_SUBJECT, required=False)
    text = Words(max_length=MAX_TEXT_LENGTH, required=False)
    template = Words(required=False)
    language = Words(required=False)
