"""What a report has a row for: each operator, team, label or channel."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from django.db.models import F, Q
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from inbox.models import Channel, Label
from tenants.models import Grant, Member, Team

# Handing back and a customer's reopening clear `assignee`, and the credit must stay.
CREDITED = Coalesce("assignee_id", "last_assignee_id")


@dataclass(frozen=True)
class Breakdown:
    slug: str
    title: Any
    # Which conversations are a row's, in words and as the expression that gives the row's key.
    explanation: Any
    key: Any
    # Given the keys that have conversations, the name of every row to show.
    names: Callable[[Grant, Collection[Any]], dict[Any, str]]
    # People are not credited with the speed of the AI's answers.
    times_people: bool = False


def _operators(viewer: Grant, credited: Collection[int]) -> dict[int, str]:
    """Someone who has left is shown only for the periods in which they worked."""
    present = Member.within(viewer).filter(is_active=True, is_guest=False)
    members = Member.objects.filter(Q(id__in=credited) | Q(id__in=present))
    return {member.pk: str(member) for member in members.select_related("user")}


def _teams(viewer: Grant, _keys: Collection[int]) -> dict[int, str]:
    teams = Team.objects.filter(organization_id=viewer.organization_id)
    return {team.pk: team.name for team in teams if viewer.sees_team(team.pk)}


def _labels(viewer: Grant, _keys: Collection[int]) -> dict[int, str]:
    labels = Label.objects.filter(organization_id=viewer.organization_id)
    return dict(labels.values_list("id", "name"))


def _channels(_viewer: Grant, used: Collection[str]) -> dict[str, str]:
    return {channel.value: str(channel.label) for channel in Channel if channel in used}


OPERATORS = Breakdown(
    "operators",
    _("By operator"),
    _(
        "A conversation counts once, for its assignee or, if it has none now, for whoever had it "
        "when it last went back to the AI. A transfer moves all of the credit."
    ),
    CREDITED,
    _operators,
    times_people=True,
)
TEAMS = Breakdown(
    "teams",
    _("By team"),
    _("A conversation counts once, for the team that it is with now."),
    F("team_id"),
    _teams,
    times_people=True,
)
LABELS = Breakdown(
    "labels",
    _("By label"),
    _("A conversation counts for each label that it has now."),
    F("labelling__label_id"),
    _labels,
)
CHANNELS = Breakdown(
    "channels",
    _("By channel"),
    _("A conversation counts once, for the kind of channel that it is on."),
    F("channel"),
    _channels,
)
BREAKDOWNS = {each.slug: each for each in (OPERATORS, TEAMS, LABELS, CHANNELS)}
