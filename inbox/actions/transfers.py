"""Moving a conversation to another team or person."""

from django.utils.translation import gettext as _

from audit.trail import Actor, record
from inbox.access import team_for
from inbox.actions import state, triage
from inbox.actions.changing import changing
from inbox.models import Activity, Author, Conversation, Status
from tenants.errors import Conflict, Refused
from tenants.models import Grant, Member, Membership, Team


def transfer(
    grant: Grant,
    conversation_id: int,
    *,
    team_id: int | None = None,
    assignee_id: int | None = None,
    note: str = "",
) -> None:
    """To a person, or else to a team's queue. Either way it is taken from the AI."""
    with changing(grant, conversation_id) as conversation:
        if team_id is None and assignee_id is None:
            raise Refused("required", _("Choose a team or a person."), "team_id")
        if conversation.status == Status.RESOLVED:
            raise Conflict("resolved", _("Reopen the conversation before you transfer it."))
        if team_id is not None:
            _move(conversation, grant, team_for(grant, team_id))
        if assignee_id is not None:
            triage.assign_locked(conversation, grant, assignee_id)
        elif isinstance(grant, Member) and conversation.assignee_id == grant.pk:
            triage.unassign(conversation, grant.actor, by=grant)
        state.call_the_team(conversation)
        conversation.news.was_passed_to_people = False  # no rule may undo what a person chose
        if note:
            member = state.member_or_none(grant)
            noted = state.add_message(
                conversation, Author.OPERATOR, note, private=True, member=member
            )
            record("message.noted", noted, actor=grant.actor, conversation_id=conversation.pk)


def reassign(grant: Grant, conversation_id: int, change: dict[str, int | None]) -> None:
    """Sets `team_id`, `assignee_id` or both. A team alone does not take it from the AI."""
    with changing(grant, conversation_id) as conversation:
        if "team_id" in change:
            team_id = change["team_id"]
            _move(conversation, grant, None if team_id is None else team_for(grant, team_id))
        if "assignee_id" in change:
            triage.assign_locked(conversation, grant, change["assignee_id"])


def change_team(
    conversation: Conversation, team_id: int | None, actor: Actor, by: Grant | None = None
) -> None:
    """An assignee from outside the new team gives it up, so that the team gets it."""
    state.set_team(conversation, team_id)
    if conversation.assignee_id is None or conversation.status == Status.RESOLVED:
        return
    if team_id is None:
        state.drop_assignee_without_access(conversation)
    elif not Membership.objects.filter(team=team_id, member=conversation.assignee_id).exists():
        triage.unassign(conversation, actor, by)


def _move(conversation: Conversation, grant: Grant, team: Team | None) -> None:
    team_id = team.pk if team else None
    if team_id == conversation.team_id:
        return
    conversation.wanted_assignee = None
    if conversation.passed_on_by != grant:  # someone else sends it on, maybe to their team
        conversation.passed_on_by = None
    if team:
        particulars = {"team": team.name}
        state.add_activity(
            conversation, Activity.TRANSFERRED, grant, detail=team.name, particulars=particulars
        )
    change_team(conversation, team_id, grant.actor, grant)
    record("conversation.transferred", conversation, actor=grant.actor, team_id=team_id)
