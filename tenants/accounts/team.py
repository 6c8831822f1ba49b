"""Changing what members may do."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from audit.trail import Actor, apply_changes, record
from tenants.access import require_cover
from tenants.accounts.sockets import recheck_sockets
from tenants.actions import member_changed
from tenants.errors import Conflict, Forbidden
from tenants.models import Classification, Member, Organization, Role, User
from tenants.postgres.locks import lock
from tenants.scope import tenant

FULL_RIGHTS = {"role": Role.ADMIN, "classifications": Classification.values, "site_ids": None}


def lock_team(organization_id: int) -> None:
    """Changes take turns, so two admins cannot each count on the other staying."""
    lock(f"team:{organization_id}")


def current_admin(admin: Member) -> Member:
    """The admin as they are now, which may be less than when their request or link began."""
    admins = Member.objects.filter(role=Role.ADMIN, is_active=True, user__is_active=True)
    if current := admins.filter(id=admin.pk).first():
        return current
    raise Forbidden("wrong_role", _("You are no longer an admin."))


@transaction.atomic
def change_member(member: Member, values: dict[str, Any], *, by: Member) -> None:
    """`values` may hold `role`, `classifications`, `site_ids` and `is_active`."""
    lock_team(member.organization_id)
    by = current_admin(by)
    member.refresh_from_db()
    require_cover(by, member)
    was_needed = _is_last_full_admin(member)
    changes = apply_changes(member, values)
    require_cover(by, member)
    if was_needed and not _is_full_admin(member):
        message = _(
            "This is the last admin with every site and classification. "
            "Give someone else that access first."
        )
        raise Conflict("last_admin", message)
    _save(member, changes, by.actor)


def admit_superuser(organization: Organization, user: User) -> Member:
    """As a member like any other, so that the organization sees who was there and what they did."""
    actor = Actor("user", user.pk)
    with tenant(organization.pk), transaction.atomic():
        lock_team(organization.pk)
        member, is_new = Member.objects.get_or_create(
            organization=organization, user=user, defaults={**FULL_RIGHTS, "is_guest": True}
        )
        member.organization = organization
        if is_new:
            record("member.added", member, actor=actor, is_guest=True, **FULL_RIGHTS)
        elif not _is_full_admin(member):
            _save(member, apply_changes(member, {**FULL_RIGHTS, "is_active": True}), actor)
    return member


def _is_full_admin(member: Member) -> bool:
    return member.is_active and member.is_admin and member.is_unlimited


def _is_last_full_admin(member: Member) -> bool:
    if member.is_guest or not _is_full_admin(member):
        return False
    team = Member.objects.filter(
        organization_id=member.organization_id, is_guest=False, user__is_active=True
    )
    return not any(map(_is_full_admin, team.filter(role=Role.ADMIN).exclude(id=member.pk)))


def _save(member: Member, changes: dict[str, Any], actor: Actor) -> None:
    if not changes:
        return
    is_leaving = "is_active" in changes and not member.is_active
    member.deactivations += is_leaving
    member.save(update_fields=[*changes, "deactivations"])
    action = "member.deactivated" if is_leaving else "member.changed"
    record(action, member, actor=actor, changes=changes)
    if is_leaving or "site_ids" in changes:
        member_changed.send(Member, member=member, actor=actor)
    recheck_sockets(member.user_id)
