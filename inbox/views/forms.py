from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inbox.models import Priority
from inbox.models.message import MAX_TEXT_LENGTH
from inbox.models.saved_view import MAX_NAME_LENGTH
from tenants.api.fields import LARGEST_ID
from tenants.errors import Refused
from tenants.lib.text import storable
from tenants.models import Availability

MORNING = time(9)


class MessageText(forms.CharField):
    default_error_messages = {
        "required": _("Write something first."),
        "max_length": _("A message may have %(limit_value)d characters. This has %(show_value)d."),
    }

    def to_python(self, value: Any) -> str | None:
        # Browsers count a line break as one character, and then send two.
        return super().to_python(storable(value or "").replace("\r\n", "\n"))


def _id(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=LARGEST_ID, **options)


class CommandForm(forms.Form):
    def cleaned_or_refused(self) -> dict[str, Any]:
        for field, errors in self.errors.items():
            raise Refused("invalid", str(errors[0]), field)
        return self.cleaned_data


class ComposerForm(CommandForm):
    text = MessageText(max_length=MAX_TEXT_LENGTH)


class SeenForm(CommandForm):
    seen = _id(required=False)  # the last message on the operator's screen


class MessageForm(SeenForm):
    text = MessageText(max_length=MAX_TEXT_LENGTH, required=False)
    private = forms.BooleanField(required=False)
    external_id = forms.SlugField(max_length=255, required=False)
    resolve = forms.BooleanField(required=False)
    in_reply_to = _id(required=False)
    cc = forms.CharField(max_length=3000, required=False)

    def clean_cc(self) -> list[str] | None:
        return [self.cleaned_data["cc"]] if "cc" in self.data else None


class DraftForm(ComposerForm):
    draft_id = forms.IntegerField()


class AssignForm(CommandForm):
    assignee = _id()  # 0 is nobody


class TransferForm(CommandForm):
    # A team's id and a person's, of which one may be left out.
    to = forms.RegexField(
        r"\A[0-9]{0,18}:[0-9]{0,18}\Z", error_messages={"required": _("Choose a team or a person.")}
    )
    note = MessageText(max_length=MAX_TEXT_LENGTH, required=False)

    def arguments(self) -> dict[str, Any]:
        fields = self.cleaned_or_refused()
        team_id, assignee_id = (int(id) if id else None for id in fields["to"].split(":"))
        return {"team_id": team_id, "assignee_id": assignee_id, "note": fields["note"]}


class AvailabilityForm(CommandForm):
    availability = forms.ChoiceField(choices=Availability.choices)


class PriorityForm(CommandForm):
    priority = forms.ChoiceField(choices=Priority.choices)


class LabelForm(CommandForm):
    add = _id(required=False)
    remove = _id(required=False)


class ReadForm(CommandForm):
    through = _id()


class ViewNameForm(CommandForm):
    name = forms.CharField(
        max_length=MAX_NAME_LENGTH, error_messages={"required": _("Give the view a name.")}
    )


class NewViewForm(ViewNameForm):
    is_shared = forms.BooleanField(required=False)


class SnoozeForm(SeenForm):
    choice = forms.ChoiceField(
        choices=[(name, name) for name in ("hour", "tomorrow", "monday", "reply", "chosen")]
    )
    until = forms.DateTimeField(required=False)

    def end(self) -> datetime | None:
        """In the operator's own time zone. None waits for the customer."""
        fields, today = self.cleaned_or_refused(), timezone.localdate()
        if fields["choice"] == "chosen" and not fields["until"]:
            raise Refused("required", str(_("Choose a day and a time.")), "until")
        return {
            "hour": timezone.now() + timedelta(hours=1),
            "tomorrow": _morning_of(today + timedelta(days=1)),
            "monday": _morning_of(today + timedelta(days=7 - today.weekday())),
            "reply": None,
            "chosen": fields["until"],
        }[fields["choice"]]


def _morning_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, MORNING))
