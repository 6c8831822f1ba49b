"""How much work a member is given, and from which teams."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from audit.trail import Actor, apply_changes, record
from tenants.accounts.sockets import recheck_sockets
from tenants.accounts.team import lock_team
from tenants.actions import member_changed
from tenants.errors import Refused
from tenants.models import Member


@transaction.atomic
def change_workload(member: Member, values: dict[str, Any], *, actor: Actor) -> None:
    """`values` may hold `availability`, `capacity` and `teams_only`."""
    member.refresh_from_db(from_queryset=Member.objects.select_for_update(no_key=True))
    lock_team(member.organization_id)  # so that routing never acts on the old values
    if values.get("teams_only") and member.is_admin:
        raise Refused("invalid", _("Only an operator can be limited to teams."), "teams_only")
    if changes := apply_changes(member, values):
        member.save(update_fields=list(changes))
        record("member.workload_changed", member, actor=actor, changes=changes)
        follow_teams(member, actor)


def follow_teams(member: Member, actor: Actor) -> None:
    """After a change in what they may see or take on."""
    vars(member).pop("team_limit", None)
    member_changed.send(Member, member=member, actor=actor)
    recheck_sockets(member.user_id)
