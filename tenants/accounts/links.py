"""Inviting people and resetting passwords.

The admin sees each link and could open it themself. So a link never gives more than its admin
has, both when it is made and when it is used, and it confirms no address. Only an invitation's
second link, which goes by mail alone, does.
"""

from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.trail import Actor, record
from tenants.access import require_cover
from tenants.accounts.profiles import confirm_address, set_password, unconfirm_address
from tenants.accounts.team import current_admin, lock_team
from tenants.actions import add_member
from tenants.errors import Conflict, Forbidden, NotFound, Refused
from tenants.models import ApiKey, Invitation, Member, PasswordReset, Role, User
from tenants.postgres.functions import across_tenants
from tenants.postgres.locks import lock

AnyLink = TypeVar("AnyLink", Invitation, PasswordReset)


@transaction.atomic
def invite(email: str, rights: dict[str, Any], *, by: Member) -> tuple[Invitation, str]:
    """Never looks at logins outside the organization, so it can tell nothing about them."""
    invitation = Invitation(
        organization_id=by.organization_id, email=email.lower(), issued_by=by, **rights
    )
    _check_invitation(invitation)
    Invitation.within(by).filter(email=invitation.email).delete()
    Invitation.objects.filter(expires_at__lte=timezone.now()).delete()
    token = invitation.mint_token()
    invitation.save()
    record("invitation.created", invitation, actor=by.actor, **rights)
    return invitation, token


@transaction.atomic
def cancel_invitation(invitation: Invitation, *, actor: Actor) -> None:
    record("invitation.cancelled", invitation, actor=actor)
    invitation.delete()


def open_invitation(token: str) -> Invitation:
    invitation = _find(Invitation, token)
    _check_invitation(invitation)
    return invitation


@transaction.atomic
def accept_invitation(token: str, *, name: str, password: str, proven: User | None) -> Member:
    """`proven` is a login of the address whose password was given. Otherwise a new one is made."""
    invitation = _find(Invitation, token)
    lock_account(invitation.organization_id, invitation.email)
    invitation = open_invitation(token)
    if proven is None:
        user = User.objects.create_user(invitation.email, password, name=name)
    elif User.objects.filter(id=proven.pk, email=invitation.email, password=proven.password):
        user = proven
        # The other organization's admin may have chosen the old one, through a link like this.
        set_password(user, password, actor=Actor("user", user.pk))
    else:
        raise NotFound
    actor = Actor("user", user.pk)
    member = add_member(
        invitation.organization,
        user,
        role=Role(invitation.role),
        classifications=invitation.classifications,
        site_ids=invitation.site_ids,
        actor=actor,
    )
    record("invitation.accepted", invitation, actor=actor, member_id=member.pk)
    if invitation.mailed_digest == ApiKey.digest_of(token):
        confirm_address(member)
    Invitation.objects.filter(email=invitation.email).delete()
    return member


@transaction.atomic
def start_reset(member: Member, *, by: Member) -> tuple[PasswordReset, str]:
    lock_team(member.organization_id)
    reset = PasswordReset(organization_id=member.organization_id, member=member, issued_by=by)
    _check_reset(reset)
    PasswordReset.objects.filter(member=member).delete()
    token = reset.mint_token()
    reset.save()
    record("member.reset_link_created", member, actor=by.actor)
    return reset, token


def open_reset(token: str) -> PasswordReset:
    reset = _find(PasswordReset, token)
    _check_reset(reset)
    return reset


@transaction.atomic
def finish_reset(token: str, password: str) -> Member:
    member = _find(PasswordReset, token).member
    lock_account(member.organization_id, member.user.email)
    reset = open_reset(token)
    record("member.reset_link_used", member, actor=member.actor, issued_by=reset.issued_by_id)
    set_password(member.user, password, actor=member.actor)
    unconfirm_address(reset.member)  # the password may now be the admin's
    return member


def require_newcomer(organization_id: int, email: str) -> None:
    if Member.objects.filter(organization_id=organization_id, user__email=email).exists():
        message = _("This person is already on the team. If they were deactivated, activate them.")
        raise Conflict("already_member", message, "email")


def is_within_reach(admin: Member, member: Member) -> bool:
    """Whether taking this login over would open nothing outside the admin's organization."""
    # Deactivated memberships count too: they can be activated again.
    is_ours_alone = len(across_tenants("members_ever_of_user", member.user_id)) == 1
    return admin.user.is_superuser or (is_ours_alone and not member.user.is_superuser)


def organization_id_in(token: str) -> int:
    prefix = token.partition("-")[0]
    return int(prefix) if prefix.isdecimal() and len(prefix) < 18 else 0


def lock_account(organization_id: int, email: str) -> None:
    lock(f"account:{email}")  # a reset here must not cross with their joining elsewhere
    lock_team(organization_id)


def _find(model: type[AnyLink], token: str) -> AnyLink:
    digest = ApiKey.digest_of(token)
    matches = Q(digest=digest) | (Q(mailed_digest=digest) if model is Invitation else Q())
    links = model.objects.filter(matches, expires_at__gt=timezone.now())
    if link := links.select_related("organization", "issued_by").first():
        return link
    raise NotFound


def _check_invitation(invitation: Invitation) -> None:
    require_cover(current_admin(invitation.issued_by), invitation)
    require_newcomer(invitation.organization_id, invitation.email)


def _check_reset(reset: PasswordReset) -> None:
    admin, member = current_admin(reset.issued_by), reset.member
    require_cover(admin, member)
    if not (member.is_active and member.user.is_active):
        raise Refused("inactive", _("Activate this member first."))
    if not is_within_reach(admin, member):
        message = _("Only whoever runs this installation can reset this person’s password.")
        raise Forbidden("beyond_organization", message)
