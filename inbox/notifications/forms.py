from typing import Any

from django import forms

from inbox.models import Occasion, Way
from inbox.notifications.choices import Ways
from inbox.views.forms import CommandForm
from tenants.api.fields import LARGEST_ID
from tenants.lib import mail
from tenants.lib.stale_forms import KeepsOthersChanges


class ChoicesForm(KeepsOthersChanges, forms.Form):
    """A checkbox for each occasion and way."""

    def __init__(self, data: Any, present: Ways) -> None:
        super().__init__(data)
        for occasion in Occasion:
            for way in Way:
                self.fields[f"{occasion}-{way}"] = forms.BooleanField(
                    required=False,
                    initial=way in present[occasion],
                    disabled=way == Way.EMAIL and not mail.is_on(),
                    widget=forms.CheckboxInput({"aria-label": f"{occasion.label}: {way.label}"}),
                )

    def rows(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(str(each.label), [self[f"{each}-{way}"] for way in Way]) for each in Occasion]

    def chosen(self) -> Ways:
        return {
            occasion: [way for way in Way.values if self.cleaned_data[f"{occasion}-{way}"]]
            for occasion in Occasion.values
        }


class SeeAllForm(CommandForm):
    through = forms.IntegerField(min_value=0, max_value=LARGEST_ID)


class SubscriptionForm(CommandForm):
    endpoint = forms.CharField(max_length=2000)
    p256dh = forms.CharField(max_length=100)
    auth = forms.CharField(max_length=100)
