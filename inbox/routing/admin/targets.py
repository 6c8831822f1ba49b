import re
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display
from unfold.widgets import UnfoldAdminTextInputWidget

from inbox.models.rules import LONGEST_TARGET_SECONDS, ResponseTarget, TargetKind
from inbox.routing import actions
from inbox.routing.admin.base import CONDITIONS, ORDER, ConditionalAdmin, ConditionalForm, in_words
from tenants.admin_base import member_of
from tenants.lib.forms import refusals_on

UNITS = {"h": 3600, "min": 60, "s": 1}
# A number with no unit is minutes, so "15" and "1h30" both read as people mean them.
LENGTH = re.compile(r"(?:(\d{1,9})h)?(?:(\d{1,9})(?:min|m|$))?(?:(\d{1,9})s)?", re.ASCII)


def length_in_words(seconds: int | None) -> str:
    parts, rest = [], seconds or 0
    for unit, size in UNITS.items():
        count, rest = divmod(rest, size)
        if count:
            parts.append(f"{count} {unit}")
    return " ".join(parts)


class LengthField(forms.Field):
    """Seconds, which are typed as in "1 h 30 min"."""

    widget = UnfoldAdminTextInputWidget

    def prepare_value(self, value: Any) -> Any:
        return length_in_words(value) if isinstance(value, int) else value

    def to_python(self, value: Any) -> int | None:
        typed = "".join((value or "").lower().split())
        if not typed:
            return None
        found = LENGTH.fullmatch(typed)
        counts = found.groups("0") if found else ()
        seconds = sum(
            int(count) * size for count, size in zip(counts, UNITS.values(), strict=False)
        )
        if not 0 < seconds <= LONGEST_TARGET_SECONDS:
            message = _("Write a time such as 15 min or 1 h 30 min, of up to %(hours)d h.")
            raise forms.ValidationError(message % {"hours": LONGEST_TARGET_SECONDS // UNITS["h"]})
        return seconds


class TargetForm(ConditionalForm):
    first_response_seconds = LengthField(
        label=TargetKind.FIRST_RESPONSE.label,
        help_text=_("From when it needs a person, until one replies."),
        required=False,
    )
    next_response_seconds = LengthField(
        label=TargetKind.NEXT_RESPONSE.label,
        help_text=_("From each time that the customer writes again."),
        required=False,
    )
    resolution_seconds = LengthField(
        label=TargetKind.RESOLUTION.label,
        help_text=_("From when it needs a person, until it is resolved."),
        required=False,
    )

    class Meta:
        help_texts = ConditionalForm.Meta.help_texts | {
            "opening_hours_only": _("They are in the settings. With none set, every hour counts.")
        }

    def clean(self) -> None:
        if not self.errors:
            with refusals_on(self):
                actions.check_target(ResponseTarget(**self.columns))


@admin.register(ResponseTarget)
class TargetAdmin(ConditionalAdmin):
    introduction = _(
        "How soon your team should reply and resolve. A conversation has the first target that "
        "applies to it, and the inbox shows the time that is left."
    )
    add_label = _("Add a response target")
    form = TargetForm
    fieldsets = [
        (None, {"fields": ["name"]}),
        (
            _("Time allowed"),
            {
                "description": _("As in 15 min or 1 h 30 min. Leave empty what has no target."),
                "fields": [
                    *(f"{kind}_seconds" for kind in TargetKind.values),
                    "opening_hours_only",
                ],
            },
        ),
        CONDITIONS,
        ORDER,
    ]
    list_display = ["name", "conditions", "times", "position", "state"]
    list_select_related = ["site", "label"]

    @display(description=_("Time allowed"))
    def times(self, target: ResponseTarget) -> str:
        return in_words([(k.label, length_in_words(target.seconds_for(k))) for k in TargetKind])

    def save_model(
        self, request: HttpRequest, obj: ResponseTarget, form: Any, change: bool
    ) -> None:
        obj.pk = actions.save_target(member_of(request), obj.pk, form.columns).pk

    def delete_model(self, request: HttpRequest, obj: ResponseTarget) -> None:
        actions.delete_target(member_of(request), obj.pk)
