"""What belongs to the person, whichever organization they are in."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from audit.trail import Actor, apply_changes, record
from tenants.accounts.sockets import recheck_sockets
from tenants.models import Member, PasswordReset, User
from tenants.postgres.functions import across_tenants
from tenants.scope import tenant


@transaction.atomic
def change_profile(member: Member, values: dict[str, Any]) -> None:
    if changed := list(apply_changes(member.user, values)):
        member.user.save(update_fields=changed)
        record("member.profile_changed", member, actor=member.actor, fields=changed)


@transaction.atomic
def set_password(user: User, password: str, *, actor: Actor) -> None:
    user.set_password(password)
    user.save(update_fields=["password"])
    note_new_password(user, actor=actor)


def confirm_address(member: Member) -> None:
    """For whoever has just chosen this login's password through a link that only its mail had."""
    if not member.user.is_confirmed:
        member.user.email_confirmed_at = timezone.now()
        member.user.save(update_fields=["email_confirmed_at"])
        record("member.address_confirmed", member, actor=member.actor)


def unconfirm_address(member: Member) -> None:
    if member.user.is_confirmed:
        member.user.email_confirmed_at = None
        member.user.save(update_fields=["email_confirmed_at"])
        record("member.address_unconfirmed", member, actor=member.actor)


def note_new_password(user: User, *, actor: Actor) -> None:
    """Ends the person's sockets and reset links, in every organization."""
    for organization_id, member_id in across_tenants("members_ever_of_user", user.pk):
        with tenant(organization_id):
            PasswordReset.objects.filter(member_id=member_id).delete()
    record_everywhere("member.password_changed", user, actor=actor)
    recheck_sockets(user.pk)


def record_everywhere(action: str, user: User, *, actor: Actor, **data: Any) -> None:
    """In the audit trail of each of the person's organizations."""
    for organization_id, member_id in across_tenants("members_ever_of_user", user.pk):
        with tenant(organization_id):
            record(action, Member.objects.get(id=member_id), actor=actor, **data)
