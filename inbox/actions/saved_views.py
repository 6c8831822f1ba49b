"""Saved views: an operator's own, and those that an admin of every site shares with the team."""

from typing import Any

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from audit.trail import record
from inbox.models import SavedView
from tenants.errors import Conflict, Forbidden, NotFound, Refused
from tenants.models import Grant, Member, Role

# Of one person, and of the team. They all stand in the inbox's menu.
MAX_VIEWS = 30


def may_share(grant: Grant) -> bool:
    return grant.has_role(Role.ADMIN) and grant.site_ids is None


def view_for(grant: Grant, view_id: int) -> SavedView:
    if view := SavedView.objects.usable_by(grant).filter(id=view_id).first():
        return view
    raise NotFound


def keep_view(member: Member, name: str, filters: dict[str, Any], *, is_shared: bool) -> None:
    """Under a name that is taken, it gives that view these filters."""
    whose = {"organization_id": member.organization_id, "member": None if is_shared else member}
    view = SavedView.objects.filter(**whose, name__iexact=name).first() or SavedView(**whose)
    view.name, view.filters = name, filters
    save_view(member, view)


def save_view(grant: Grant, view: SavedView) -> None:
    _require_right(grant, view)
    others = SavedView.objects.filter(organization_id=view.organization_id, member=view.member)
    if view.pk is None and others.count() >= MAX_VIEWS:
        message = _("There may be %(limit)d saved views. Delete one first.")
        raise Refused("too_many", message % {"limit": MAX_VIEWS})
    try:
        with transaction.atomic():
            view.save()
            record("saved_view.saved", view, actor=grant.actor)
    except IntegrityError as error:
        raise Conflict(
            "name_taken", _("There is already a view with this name."), "name"
        ) from error


@transaction.atomic
def delete_view(grant: Grant, view: SavedView) -> None:
    _require_right(grant, view)
    record("saved_view.deleted", view, actor=grant.actor)
    view.delete()


def _require_right(grant: Grant, view: SavedView) -> None:
    if view.member_id is None and not may_share(grant):
        raise Forbidden("beyond_sites", _("Only an admin of every site changes the team’s views."))
