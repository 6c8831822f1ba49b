"""Teams, rules and response targets in the API. Requests and responses have the same shape."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from inbox.access import colleagues_of, labels_named, labels_of, team_for
from inbox.actions.presets import make_missing_labels
from inbox.models import Channel, HandoffReason, Priority
from inbox.models.rules import (
    LONGEST_TARGET_SECONDS,
    MAX_POSITION,
    Conditional,
    ResponseTarget,
    Rule,
    TargetKind,
    Trigger,
)
from tenants.access import site_for
from tenants.api.fields import OPTIONAL, LeavesOutNulls, RefusesUnknownFields, Text, id_field
from tenants.errors import Refused
from tenants.models import Grant, Routing, Team

MAX_MEMBERS = 1000


class Part(RefusesUnknownFields, LeavesOutNulls):
    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            self.fail("invalid", datatype=type(data).__name__)
        return super().to_internal_value(data)


class TeamSerializer(RefusesUnknownFields):
    id = serializers.IntegerField(read_only=True)
    name = Text(max_length=60)
    member_ids = serializers.ListField(child=id_field(), max_length=MAX_MEMBERS, required=False)
    routing = serializers.ChoiceField(Routing.values, required=False)

    def to_representation(self, instance: Team) -> dict[str, Any]:
        member_ids = sorted(each.member_id for each in instance.memberships.all())
        return {
            "id": instance.pk,
            "name": instance.name,
            "member_ids": member_ids,
            "routing": instance.routing,
        }


class ConditionsSerializer(Part):
    site = serializers.CharField(max_length=50, help_text="A site's slug.", **OPTIONAL)
    channel = serializers.ChoiceField(Channel.values, **OPTIONAL)
    reason = serializers.ChoiceField(HandoffReason.values, **OPTIONAL)
    label: Any = serializers.CharField(max_length=40, help_text="A label's name.", **OPTIONAL)
    text_contains = Text(max_length=200, help_text="Whatever its case and accents.", **OPTIONAL)


class EffectsSerializer(Part):
    team_id = id_field(**OPTIONAL)
    assignee_id = id_field(help_text="It takes the conversation from the AI.", **OPTIONAL)
    priority = serializers.ChoiceField(Priority.values, **OPTIONAL)
    add_labels = serializers.ListField(
        child=Text(max_length=40),
        max_length=100,
        help_text="Names. A label that does not exist yet is made.",
        **OPTIONAL,
    )


class ConditionalSerializer(RefusesUnknownFields):
    id = serializers.IntegerField(read_only=True)
    name = Text(max_length=100)
    position = serializers.IntegerField(
        min_value=0,
        max_value=MAX_POSITION,
        required=False,
        help_text="Lowest first. Left out: last.",
    )
    is_active = serializers.BooleanField(required=False)

    def get_fields(self) -> dict[str, Any]:
        conditions = ConditionsSerializer(
            help_text="All must hold. A change replaces them all.", **OPTIONAL
        )
        return {**super().get_fields(), "if": conditions}

    def shown(self, row: Conditional, *names: str) -> dict[str, Any]:
        conditions = {
            "site": row.site and row.site.slug,
            "channel": row.channel,
            "reason": row.reason,
            "label": row.label and row.label.name,
            "text_contains": row.text_contains,
        }
        own = {name: getattr(row, name) for name in ("id", "name", "position", "is_active", *names)}
        return own | {"if": _filled(conditions)}


class RuleSerializer(ConditionalSerializer):
    when = serializers.ChoiceField(Trigger.values)
    then = EffectsSerializer(help_text="A change replaces them all.")

    def to_representation(self, instance: Rule) -> dict[str, Any]:
        labels = labels_of(self.context["view"].key).filter(id__in=instance.add_label_ids)
        effects = {
            "team_id": instance.team_id,
            "assignee_id": instance.assignee_id,
            "priority": instance.priority,
            "add_labels": [label.name for label in labels],
        }
        return self.shown(instance, "when") | {"then": _filled(effects)}


def _seconds() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=LONGEST_TARGET_SECONDS, **OPTIONAL)


class SlaSerializer(ConditionalSerializer):
    first_response_seconds = _seconds()
    next_response_seconds = _seconds()
    resolution_seconds = _seconds()
    opening_hours_only = serializers.BooleanField(required=False, help_text="True unless given.")

    def to_representation(self, instance: ResponseTarget) -> dict[str, Any]:
        times = (f"{kind}_seconds" for kind in TargetKind.values)
        return self.shown(instance, *times, "opening_hours_only")


def as_columns(grant: Grant, body: dict[str, Any]) -> dict[str, Any]:
    """A request's `if` and `then`, spread out as the models keep them."""
    values = {name: value for name, value in body.items() if name not in ("if", "then")}
    if "if" in body:
        values |= _conditions(grant, body["if"] or {})
    if "then" in body:
        values |= _effects(grant, body["then"])
    return values


def _conditions(grant: Grant, given: dict[str, Any]) -> dict[str, Any]:
    site, label = given.get("site"), given.get("label")
    return {
        "site_id": site_for(grant, site).pk if site else None,
        "label_id": labels_named(grant, [label], "label")[0].pk if label else None,
        **{name: given.get(name, "") for name in ("channel", "reason", "text_contains")},
    }


def _effects(grant: Grant, given: dict[str, Any]) -> dict[str, Any]:
    team_id, assignee_id = given.get("team_id"), given.get("assignee_id")
    if assignee_id is not None and not colleagues_of(grant).filter(id=assignee_id).exists():
        raise Refused("no_member", _("There is no such member."), "assignee_id")
    names = given.get("add_labels", ())
    make_missing_labels(grant, names)
    labels = labels_named(grant, names, "add_labels")
    return {
        "team_id": None if team_id is None else team_for(grant, team_id).pk,
        "assignee_id": assignee_id,
        "priority": given.get("priority", ""),
        "add_label_ids": sorted({label.pk for label in labels}),
    }


def _filled(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
