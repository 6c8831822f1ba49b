"""Where rules, routing and targets join the actions below them."""

from collections.abc import Collection
from typing import Any

from inbox import signals
from inbox.actions import state
from inbox.models import Conversation, Owner, Status
from inbox.routing import assignment, clocks, rules, sweeps
from tenants.actions import member_changed, settings_changed
from tenants.models import AgentMode, Member, Organization
from tenants.opening_hours import HOURS_SETTINGS


def connect() -> None:
    signals.conversation_changing.connect(follow_conversation)
    signals.inbox_opened.connect(follow_member)
    member_changed.connect(follow_member)
    settings_changed.connect(follow_settings)


def follow_conversation(conversation: Conversation, **kwargs: Any) -> None:
    """It makes no query for an organization that has no rules and no targets."""
    if conversation.is_imported:
        return
    organization = conversation.organization
    if organization.has_rules:
        rules.run(conversation)
    is_over = _needs_nobody(conversation)
    if conversation.team_id is None and conversation.is_with_the_team and not is_over:
        conversation.team_id = organization.default_team_id
    clocks.keep(conversation, is_over=is_over)
    if not organization.has_teams and not organization.has_rules:
        return
    if is_over and conversation.owner == Owner.AI and conversation.status != Status.RESOLVED:
        state.let_go(conversation)  # they had it only to approve a draft
    if conversation.news.question is None:
        if conversation.team_took_part or conversation.is_with_the_team:
            assignment.route_after_commit(organization.pk)
    elif conversation.waits_for_the_team and conversation.assignee_id is None:
        assignment.route_in_a_worker(organization.pk)  # accepting a message waits for nothing


def follow_member(member: Member, **kwargs: Any) -> None:
    assignment.route_after_commit(member.organization_id)


def follow_settings(organization: Organization, changed: Collection[str], **kwargs: Any) -> None:
    if organization.has_targets and not HOURS_SETTINGS.isdisjoint(changed):
        sweeps.check_deadlines_again(organization.pk)
    if organization.has_teams:
        assignment.route_after_commit(organization.pk)


def _needs_nobody(conversation: Conversation) -> bool:
    if conversation.status == Status.RESOLVED or conversation.archived_at:
        return True
    # A draft is thrown away when the customer writes again, but another is on its way.
    is_drafting = conversation.organization.agent_mode == AgentMode.DRAFT
    return not conversation.is_with_the_team and not (is_drafting and conversation.has_unanswered)
