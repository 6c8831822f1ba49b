"""What the pages of teams, rules and response targets share."""

from typing import Any

from django import forms
from django.db.models import Model
from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display
from unfold.widgets import UnfoldAdminIntegerFieldWidget, UnfoldAdminSelectWidget

from inbox.access import labels_of
from inbox.admin_base import DestinationAdmin
from inbox.models.rules import MAX_POSITION, Conditional
from tenants.admin_base import member_of, pill
from tenants.models import Member

CONDITIONS = (
    _("If"),
    {
        "description": _("Everything that you fill in must hold. Leave it all empty for always."),
        "fields": ["site", "channel", "reason", "label", "text_contains"],
    },
)
ORDER = (_("Order and status"), {"fields": ["position", "is_active"]})


class RoutingAdmin(DestinationAdmin):
    """These affect every site, so only an admin of every site has them."""

    def allows(self, request: HttpRequest, verb: str) -> bool:
        return super().allows(request, verb) and member_of(request).site_ids is None


def row_choice(label: Any, empty: Any, help_text: Any = "") -> "forms.ModelChoiceField[Any]":
    """The form gives it its rows."""
    return forms.ModelChoiceField(
        None,
        label=label,
        empty_label=empty,
        help_text=help_text,
        required=False,
        widget=UnfoldAdminSelectWidget,
    )


class ConditionalForm(forms.ModelForm[Any]):
    member: Member

    site = row_choice(_("Site"), _("Any"))
    label = row_choice(_("Label"), _("Any"))
    position = forms.IntegerField(
        label=_("Position"),
        help_text=_("Lowest first. Leave it empty to put a new one last."),
        min_value=0,
        max_value=MAX_POSITION,
        required=False,
        widget=UnfoldAdminIntegerFieldWidget,
    )

    class Meta:
        help_texts = {"text_contains": _("Capitals and accents make no difference.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        fields["site"].queryset = self.member.sites().order_by("name")
        fields["label"].queryset = labels_of(self.member)
        for name in ("channel", "reason"):
            self.name_empty_choice(name, _("Any"))
        if self.instance.pk is None:
            self.initial["position"] = None

    def name_empty_choice(self, name: str, label: Any) -> None:
        field: Any = self.fields[name]
        field.choices = [("", label), *(choice for choice in field.choices if choice[0])]

    @property
    def columns(self) -> dict[str, Any]:
        """As the actions take them: a row that was chosen is given by its id."""
        columns = {}
        for name, value in self.cleaned_data.items():
            if isinstance(self.fields[name], forms.ModelChoiceField):
                columns[f"{name}_id"] = value.pk if isinstance(value, Model) else None
            else:
                columns[name] = value
        return columns


class ConditionalAdmin(RoutingAdmin):
    ordering = ["position", "id"]
    sortable_by: list[str] = []

    @display(description=_("If"))
    def conditions(self, row: Conditional) -> str:
        named = [
            (_("Site"), row.site),
            (_("Channel"), row.get_channel_display()),
            (capfirst(_("handoff reason")), row.get_reason_display()),
            (_("Label"), row.label),
            (_("Text"), row.text_contains and f"“{row.text_contains}”"),
        ]
        return in_words(named) or str(_("Always"))

    @display(description=_("status"))
    def state(self, row: Conditional) -> str:
        return pill(_("In use"), "success") if row.is_active else pill(_("Not in use"))


def in_words(named: list[tuple[Any, Any]]) -> str:
    return " · ".join(f"{name}: {value}" for name, value in named if value)
