from collections.abc import Iterator
from contextlib import contextmanager

from django import forms

from tenants.errors import Refused


@contextmanager
def refusals_on(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """Shows an action's refusal as an error of the form."""
    try:
        yield
    except Refused as error:
        name = field or error.field
        form.add_error(name if name in form.fields else None, error.message)
