from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

from inbox.models import Attachment, Contact, Conversation, Label
from tenants.errors import NotFound, Refused
from tenants.models import Grant, Member, Membership, Role, Team


def conversation_for(grant: Grant, conversation_id: int) -> Conversation:
    visible = Conversation.objects.visible_to(grant)
    found = visible.select_related("contact", "site", "assignee__user", "team")
    found = found.filter(id=conversation_id)
    if conversation := found.first():
        return conversation
    raise NotFound


def lock_for(grant: Grant, conversation_id: int) -> Conversation:
    if (
        conversation := Conversation.objects.visible_to(grant)
        .locked()
        .filter(id=conversation_id)
        .first()
    ):
        return conversation
    raise NotFound


def attachment_for(grant: Grant, attachment_id: int) -> Attachment:
    found = Attachment.objects.filter(
        id=attachment_id, message__conversation__in=Conversation.objects.visible_to(grant)
    )
    if not grant.has_role(Role.OPERATOR):
        found = found.filter(message__private=False)
    if attachment := found.first():
        return attachment
    raise NotFound


def contacts_of(grant: Grant) -> QuerySet[Contact]:
    """Those with a conversation in reach."""
    theirs = Conversation.objects.visible_to(grant).filter(contact=OuterRef("pk"))
    return Contact.objects.filter(Exists(theirs), organization_id=grant.organization_id)


def colleagues_of(grant: Grant) -> QuerySet[Member]:
    """Those who share a site with the grant."""
    return active_members(grant.organization_id, grant.site_ids)


def colleagues_on(conversation: Conversation) -> QuerySet[Member]:
    """Those who can open it."""
    in_its_team = Membership.objects.filter(member=OuterRef("id"), team=conversation.team_id or 0)
    return colleagues_on_site(conversation).filter(
        Q(teams_only=False) | Q(role=Role.ADMIN) | Exists(in_its_team)
    )


def colleagues_on_site(conversation: Conversation) -> QuerySet[Member]:
    return active_members(conversation.organization_id, [conversation.site_id])


def teams_of(grant: Grant) -> QuerySet[Team]:
    """All of them, since anyone may transfer to any."""
    return Team.objects.filter(organization_id=grant.organization_id)


def team_for(grant: Grant, team_id: int) -> Team:
    if team := teams_of(grant).filter(id=team_id).first():
        return team
    raise Refused("no_team", _("There is no such team."), "team_id")


def labels_of(grant: Grant) -> QuerySet[Label]:
    return Label.objects.filter(organization_id=grant.organization_id)


def labels_named(grant: Grant, names: Collection[str], field: str) -> list[Label]:
    known = {label.name.casefold(): label for label in labels_of(grant)}
    for name in names:
        if name.casefold() not in known:
            raise Refused("no_label", _("There is no label “%(name)s”.") % {"name": name}, field)
    return [known[name.casefold()] for name in names]


def active_members(organization_id: int, site_ids: list[int] | None = None) -> QuerySet[Member]:
    team = Member.objects.filter(
        organization_id=organization_id, is_active=True, user__is_active=True
    )
    if site_ids is not None:
        team = team.filter(Q(site_ids=None) | Q(site_ids__overlap=site_ids))
    return team.select_related("user").order_by(Lower("user__name"), "user__email")
