"""What admins do to teams, rules and response targets. Each of these affects every site."""

from collections.abc import Collection
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Max, Value
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from audit.trail import apply_changes, record
from inbox.access import teams_of
from inbox.actions import state, transfers
from inbox.models import Conversation, Status
from inbox.models.rules import MAX_POSITION, ResponseTarget, Rule, TargetKind
from inbox.routing import assignment, sweeps
from tenants.access import require_every_site
from tenants.accounts.team import lock_team
from tenants.accounts.workload import follow_teams
from tenants.actions import change_settings
from tenants.errors import Conflict, NotFound, Refused
from tenants.models import Grant, Member, Membership, Organization, Team

# Of each: teams, rules and targets.
MAX_ROWS = 100
FLAGS: dict[Any, str] = {Team: "has_teams", Rule: "has_rules", ResponseTarget: "has_targets"}
AUDIT_NAMES: dict[Any, str] = {Team: "team", Rule: "rule", ResponseTarget: "sla"}

Row = TypeVar("Row", Team, Rule, ResponseTarget)


@transaction.atomic
def save_team(grant: Grant, team_id: int | None, values: dict[str, Any]) -> Team:
    """With no id, a new one. `values` may hold `name`, `routing` and `member_ids`."""
    team, values = _lock(grant, Team, team_id), dict(values)
    member_ids = values.pop("member_ids", None)
    check_team_name(grant, team_id, values.get("name", team.name))
    _save(grant, team, apply_changes(team, values))
    if member_ids is not None:
        _set_members(grant, team, member_ids)
    assignment.route_after_commit(grant.organization_id)
    return team


def check_team_name(grant: Grant, team_id: int | None, name: str) -> None:
    others = teams_of(grant).exclude(id=team_id or 0).alias(folded=Lower("name"))
    if others.filter(folded=Lower(Value(name))).exists():
        raise Conflict("name_taken", _("There is already a team with this name."), "name")


@transaction.atomic
def delete_team(grant: Grant, team_id: int) -> None:
    """Its unresolved conversations go to the default team, if there is one."""
    team = _lock(grant, Team, team_id)
    organization = Organization.objects.get(id=grant.organization_id)
    if organization.default_team_id == team.pk:
        change_settings(organization, {"default_team_id": None}, actor=grant.actor)
    theirs = Conversation.objects.locked().filter(team=team).exclude(status=Status.RESOLVED)
    for conversation in theirs.order_by("id"):
        transfers.change_team(conversation, None, grant.actor)
        state.save_and_announce(conversation)
    _set_members(grant, team, [])
    _delete(grant, team)


@transaction.atomic
def save_rule(grant: Grant, rule_id: int | None, values: dict[str, Any]) -> Rule:
    rule = _lock(grant, Rule, rule_id)
    changes = apply_changes(rule, _placed(rule, values))
    check_rule(rule)
    _save(grant, rule, changes)
    return rule


def check_rule(rule: Rule) -> None:
    does_something = rule.team_id or rule.assignee_id or rule.priority or rule.add_label_ids
    if rule.is_active and not does_something:
        raise Refused("required", _("Choose at least one thing for the rule to do."), "then")


@transaction.atomic
def delete_rule(grant: Grant, rule_id: int) -> None:
    _delete(grant, _lock(grant, Rule, rule_id))


@transaction.atomic
def save_target(grant: Grant, target_id: int | None, values: dict[str, Any]) -> ResponseTarget:
    target = _lock(grant, ResponseTarget, target_id)
    changes = apply_changes(target, _placed(target, values))
    check_target(target)
    _save(grant, target, changes)
    sweeps.check_deadlines_again(grant.organization_id)
    return target


def check_target(target: ResponseTarget) -> None:
    if not any(map(target.seconds_for, TargetKind.values)):
        message = _("Give a time for the first reply, the next reply or the resolution.")
        raise Refused("required", message, "first_response_seconds")


@transaction.atomic
def delete_target(grant: Grant, target_id: int) -> None:
    _delete(grant, _lock(grant, ResponseTarget, target_id))
    sweeps.check_deadlines_again(grant.organization_id)


def _lock(grant: Grant, model: type[Row], row_id: int | None) -> Row:
    """The row, the organization and then the team lock, as the admin's pages take them."""
    require_every_site(grant)
    rows = model.objects.filter(organization_id=grant.organization_id)
    row = model(organization_id=grant.organization_id)
    if row_id is not None:
        found = rows.select_for_update(no_key=True).filter(id=row_id).first()
        if found is None:
            raise NotFound
        row = found
    Organization.objects.select_for_update(no_key=True).get(id=grant.organization_id)
    lock_team(grant.organization_id)
    if row_id is None and rows.count() >= MAX_ROWS:
        message = _("An organization may have %(limit)d of these.") % {"limit": MAX_ROWS}
        raise Conflict("too_many", message)
    return row


def _placed(row: Rule | ResponseTarget, values: dict[str, Any]) -> dict[str, Any]:
    """With no position given, a new one goes last, and an old one stays where it is."""
    if values.get("position") is not None:
        return values
    rows = type(row).objects.filter(organization_id=row.organization_id)
    position = row.position if row.pk else rows.aggregate(n=Max("position", default=0))["n"] + 1
    return values | {"position": min(position, MAX_POSITION)}  # of equals, the newest is last


def _save(grant: Grant, row: Row, changes: dict[str, Any]) -> None:
    if changes or row.pk is None:
        row.save()
        record(f"{AUDIT_NAMES[type(row)]}.saved", row, actor=grant.actor, changes=changes)
        _note_whether_any(grant, type(row))


def _delete(grant: Grant, row: Row) -> None:
    record(f"{AUDIT_NAMES[type(row)]}.deleted", row, actor=grant.actor)
    row.delete()
    _note_whether_any(grant, type(row))


def _note_whether_any(grant: Grant, model: type[Row]) -> None:
    has_any = model.objects.filter(organization_id=grant.organization_id).exists()
    Organization.objects.filter(id=grant.organization_id).update(**{FLAGS[model]: has_any})


def _set_members(grant: Grant, team: Team, member_ids: Collection[int]) -> None:
    members = Member.objects.filter(organization_id=grant.organization_id)
    wanted, present = set(member_ids), set(team.memberships.values_list("member_id", flat=True))
    if members.filter(id__in=wanted).count() < len(wanted):
        raise Refused("no_member", _("There is no such member."), "member_ids")
    if wanted == present:
        return
    added, removed = sorted(wanted - present), sorted(present - wanted)
    team.memberships.filter(member__in=removed).delete()
    Membership.objects.bulk_create(
        Membership(organization_id=grant.organization_id, team=team, member_id=id) for id in added
    )
    record("team.members_changed", team, actor=grant.actor, added=added, removed=removed)
    for member in members.filter(id__in=wanted ^ present, teams_only=True):
        follow_teams(member, grant.actor)
