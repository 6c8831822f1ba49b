from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from tenants.models.model_list import listed_models
from tenants.models.model_profile import LOCAL_MODEL
from tenants.models.provider_key import Provider, has_key

OTHER = "other"


class ModelPicker(forms.Widget):
    """A list, whose last entry uncovers a box for any other name."""

    def __init__(self, choices: list[Any], placeholder: str) -> None:
        super().__init__()
        self.select = UnfoldAdminSelectWidget(choices=[*choices, (OTHER, _("Another model…"))])
        self.placeholder = placeholder

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Any:
        return data.get(f"{name}_{OTHER}") if data.get(name) == OTHER else data.get(name)

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        groups = self.select.optgroups(name, [value])
        is_listed = any(option["selected"] for _group, options, _n in groups for option in options)
        box = UnfoldAdminTextInputWidget(
            {"placeholder": self.placeholder, "aria-label": _("The model’s name"), "maxlength": 200}
        )
        return format_html(
            '<div class="model-picker">{}<div class="other">{}</div></div>',
            self.select.render(name, value if is_listed else OTHER, attrs, renderer),
            box.render(f"{name}_{OTHER}", "" if is_listed else value, None, renderer),
        )


def choices_of(provider: Provider, in_use: str) -> list[tuple[str, str]]:
    return [(value, value.partition(":")[2]) for value in listed_models(provider, in_use)]


def every_choice(in_use: str) -> list[Any]:
    choices: list[Any] = [(LOCAL_MODEL, _("Local: quotes your documents, and needs no key"))]
    for provider in Provider:
        lacking = _("%(provider)s (needs a key)") % {"provider": provider.label}
        choices.append(
            (provider.label if has_key(provider) else lacking, choices_of(provider, in_use))
        )
    return choices
