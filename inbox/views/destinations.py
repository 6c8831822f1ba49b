"""Where a conversation can be transferred to."""

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import OuterRef

from inbox.access import colleagues_on_site, teams_of
from inbox.models import Conversation
from tenants.models import Member, Membership, Team


def destinations(
    member: Member, conversation: Conversation
) -> list[tuple[Team | None, list[Member]]]:
    """Each team with those of its members who could open it there, then those with no team."""
    if not member.organization.has_teams:
        return []
    team_ids = ArraySubquery(Membership.objects.filter(member=OuterRef("id")).values("team_id"))
    colleagues = list(colleagues_on_site(conversation).annotate(team_ids=team_ids))
    found: list[tuple[Team | None, list[Member]]] = [
        (team, [each for each in colleagues if team.pk in each.team_ids])
        for team in teams_of(member)
    ]
    others: list[Member] = [
        each for each in colleagues if not each.team_ids and each.team_limit is None
    ]
    if others:
        found.append((None, others))
    return found
