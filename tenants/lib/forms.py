import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.postgres.forms import SimpleArrayField
from django.utils.text import Truncator

from tenants.errors import Refused


@contextmanager
def refusals_on(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """Shows an action's refusal as an error of the form."""
    try:
        yield
    except Refused as error:
        name = field or error.field
        form.add_error(name if name in form.fields else None, error.message)


class ListField(SimpleArrayField):
    """Entries between commas or on lines of their own. An error quotes its entry and says why.

    Django's leaves the model's validators to the model, and then drops their message.
    """

    def __init__(self, *args: Any, entry_validators: Sequence[Any] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if entry_validators:
            self.base_field.validators = list(entry_validators)

    def to_python(self, value: Any) -> Any:
        typed = value if isinstance(value, list) else re.split(r"[,\r\n]", value or "")
        entries, errors = [], []
        for entry in filter(None, (str(each).strip() for each in typed)):
            try:
                entries.append(self.base_field.clean(entry))
            except forms.ValidationError as error:
                errors.append(f"“{Truncator(entry).chars(80)}”: {' '.join(error.messages)}")
        if errors:
            raise forms.ValidationError(errors)
        return entries
