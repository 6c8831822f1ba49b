from datetime import datetime, time
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from audit.models import Event
from audit.wording import ACTIONS, ACTOR_KINDS, target_name
from tenants.api.fields import LARGEST_ID
from tenants.models import ApiKey, Member


def events_for(member: Member) -> QuerySet[Event]:
    """Events name no site, so an admin of some sites is shown only what they did themself."""
    events = Event.objects.filter(organization_id=member.organization_id)
    if member.site_ids is not None:
        events = events.filter(actor_kind="user", actor_id=member.user_id)
    return events.order_by("-created_at", "-id")


def older_than(events: QuerySet[Event], last: Event) -> QuerySet[Event]:
    up_to_then = events.filter(created_at__lte=last.created_at)
    return up_to_then.filter(Q(created_at__lt=last.created_at) | Q(id__lt=last.pk))


def actor_names(member: Member) -> dict[str, str]:
    """By `kind:id`. The trail holds ids, and names are looked up when it is read."""
    if member.site_ids is not None:
        return {f"user:{member.user_id}": str(member)}
    team = Member.objects.filter(organization_id=member.organization_id).select_related("user")
    return {
        **{f"user:{each.user_id}": str(each) for each in team.order_by("user__name")},
        **{f"key:{key.pk}": f"{ACTOR_KINDS['key']}: {key}" for key in ApiKey.within(member)},
    }


def _date(label: Any) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.TextInput({"type": "date"}))


class EventFilters(forms.Form):
    action = forms.CharField(label=_("What"), required=False, widget=forms.Select)
    actor = forms.ChoiceField(label=_("Who"), required=False)
    since = _date(_("First day"))
    until = _date(_("Last day"))
    request_id = forms.CharField(label=_("Request id"), required=False, max_length=36)
    target_type = forms.CharField(required=False, widget=forms.HiddenInput)
    target_id = forms.IntegerField(
        required=False, min_value=0, max_value=LARGEST_ID, widget=forms.HiddenInput
    )
    before = forms.IntegerField(required=False, min_value=0, max_value=LARGEST_ID)

    def __init__(self, member: Member, data: Any) -> None:
        super().__init__(data, label_suffix="")
        self.member, self.names = member, actor_names(member)
        fields: dict[str, Any] = self.fields
        actions = sorted(ACTIONS.items(), key=lambda action: str(action[1]))
        fields["action"].widget.choices = [("", _("Anything")), *actions]
        kinds = [(kind, name) for kind, name in ACTOR_KINDS.items() if kind not in ("user", "key")]
        fields["actor"].choices = [("", _("Anyone")), *self.names.items(), *kinds]

    @property
    def target(self) -> str:
        data = self.cleaned_data
        return target_name(data["target_type"], data["target_id"]) if data["target_type"] else ""

    def events(self) -> QuerySet[Event]:
        events = events_for(self.member)
        if not self.is_valid():
            return events.none()
        data = self.cleaned_data
        kind, _colon, actor_id = data["actor"].partition(":")
        zone = timezone.get_current_timezone()
        conditions = {
            **{name: data[name] for name in ("action", "request_id", "target_type", "target_id")},
            "actor_kind": kind,
            "actor_id": actor_id,
            "created_at__gte": data["since"] and datetime.combine(data["since"], time.min, zone),
            "created_at__lte": data["until"] and datetime.combine(data["until"], time.max, zone),
        }
        if last := data["before"] and events.filter(id=data["before"]).first():
            events = older_than(events, last)
        return events.filter(**{name: value for name, value in conditions.items() if value})
