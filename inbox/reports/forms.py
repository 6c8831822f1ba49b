"""What the address of a report's page, or of a list behind it, asks for."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from inbox.models import Channel
from inbox.reports.breakdowns import BREAKDOWNS, CHANNELS, OPERATORS, Breakdown
from inbox.reports.periods import Period, period_named
from inbox.reports.report import Report
from tenants.api.fields import LARGEST_ID
from tenants.models import Grant


def _day(label: Any) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.TextInput({"type": "date"}))


def _number(lowest: int = 0, highest: int = LARGEST_ID) -> forms.IntegerField:
    return forms.IntegerField(required=False, min_value=lowest, max_value=highest)


class ReportForm(forms.Form):
    """Two days, or else a named period."""

    since = _day(_("First day"))
    until = _day(_("Last day"))

    def __init__(self, data: Any) -> None:
        super().__init__(data, label_suffix="")

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if not self.errors and bool(since) != bool(until):
            raise forms.ValidationError(_("Give both the first day and the last."))
        if since and until and since > until:
            raise forms.ValidationError(_("The period must end after it starts."))

    @property
    def breakdown(self) -> Breakdown:
        return BREAKDOWNS.get(self.data.get("by", ""), OPERATORS)

    def period(self) -> Period:
        if self.is_valid() and self.cleaned_data["since"]:
            return Period.between(self.cleaned_data["since"], self.cleaned_data["until"])
        return period_named(self.data.get("period"))

    def report(self, viewer: Grant) -> Report:
        period = self.period()
        return Report(viewer, self.breakdown, period.start, period.end)


class ListForm(ReportForm):
    """One figure of one row, of the totals, or of an hour of the week."""

    figure = forms.CharField()
    weekday = _number(1, 7)
    hour = _number(0, 23)
    before = _number()

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        channel = forms.ChoiceField(choices=Channel.choices, required=False)
        self.fields["key"] = channel if self.breakdown is CHANNELS else _number(1)
