"""Where a conversation can be transferred to."""

from inbox.access import colleagues_on_site, teams_of
from inbox.models import Conversation
from tenants.models import Member, Team


def destinations(
    member: Member, conversation: Conversation
) -> list[tuple[Team | None, list[Member]]]:
    """Each team with those of its members who could open it there, then those with no team."""
    if not member.organization.has_teams:
        return []
    colleagues = colleagues_on_site(conversation).prefetch_related("memberships")
    teams = {each: {row.team_id for row in each.memberships.all()} for each in colleagues}
    found: list[tuple[Team | None, list[Member]]] = [
        (team, [each for each in teams if team.pk in teams[each]]) for team in teams_of(member)
    ]
    if others := [each for each in teams if not teams[each] and each.team_limit is None]:
        found.append((None, others))
    return found
