"""Setting up, checking and removing a second factor, which belongs to the login."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.dispatch import receiver
from django.utils.translation import gettext as _

from audit.trail import ANONYMOUS, Actor
from tenants.access import memberships, require_cover
from tenants.accounts import factor_codes
from tenants.accounts.links import is_within_reach, lock_account
from tenants.accounts.profiles import record_everywhere
from tenants.accounts.sockets import recheck_sockets
from tenants.accounts.team import current_admin
from tenants.accounts.throttle import guess_code
from tenants.actions import settings_changed
from tenants.errors import Conflict, Forbidden, Refused
from tenants.lib.secrets import Unreadable, decrypt, encrypt
from tenants.models import Member, Organization, User

# With months to spare, five guesses every quarter of an hour would find a six-digit code.
MOST_WRONG_IN_A_ROW = 100

FIELDS = ["totp_secret", "totp_last_step", "recovery_digests", "wrong_codes"]


@transaction.atomic
def set_up(member: Member, secret: str, code: str) -> list[str]:
    """Replaces any earlier factor. Returns the recovery codes, which are stored only as digests."""
    step = factor_codes.step_of(secret, code)
    if step is None:
        raise _wrong_code()
    user = member.user
    _lock_unchanged(user)
    action = "replaced" if user.has_second_factor else "set_up"
    user.totp_secret, user.totp_last_step, user.wrong_codes = encrypt(secret), step, 0
    codes = _issue_recovery_codes(user)
    record_everywhere(f"member.second_factor_{action}", user, actor=member.actor)
    recheck_sockets(user.pk)
    return codes


@transaction.atomic
def replace_recovery_codes(member: Member) -> list[str]:
    _lock_unchanged(member.user)
    _require_factor(member.user)
    record_everywhere("member.recovery_codes_replaced", member.user, actor=member.actor)
    return _issue_recovery_codes(member.user)


@transaction.atomic
def turn_off(member: Member) -> None:
    _lock_unchanged(member.user)
    if organization := required_by(member.user):
        message = _("%(organization)s requires a second factor, so it cannot be turned off.")
        raise Conflict("second_factor_required", message % {"organization": organization})
    _remove(member.user, "member.second_factor_turned_off", member.actor)


@transaction.atomic
def reset_for_colleague(member: Member, *, by: Member) -> None:
    lock_account(member.organization_id, member.user.email)
    admin = current_admin(by)
    member.refresh_from_db()
    require_cover(admin, member)
    if admin == member:
        raise Forbidden("own_second_factor", _("Change your own second factor in your profile."))
    if not is_within_reach(admin, member):
        message = _("Only whoever runs this installation can reset this person’s second factor.")
        raise Forbidden("beyond_organization", message)
    reset(member.user, actor=admin.actor)


@transaction.atomic
def reset(user: User, *, actor: Actor) -> None:
    _lock(user)
    _remove(user, "member.second_factor_reset", actor)


def required_by(user: User) -> Organization | None:
    organizations = (member.organization for member in memberships(user))
    return next((each for each in organizations if each.require_second_factor), None)


def spend_code(user: User, code: str) -> None:
    """Accepts an app's code or a recovery code, once. Counts against the limit on wrong codes."""
    with transaction.atomic():
        _lock_unchanged(user)
        spend = _spend_app_code if factor_codes.is_from_app(code) else _spend_recovery_code
        was_right = guess_code(user, lambda: spend(user, code))
        user.wrong_codes = 0 if was_right else user.wrong_codes + 1
        user.save(update_fields=FIELDS)
        if not was_right:
            record_everywhere("member.second_factor_failed", user, actor=ANONYMOUS)
    if not was_right:  # outside the transaction, which must keep the count
        raise _wrong_code()


@receiver(settings_changed)
def close_sockets_without_factor(
    organization: Organization, changed: Iterable[str], **kwargs: Any
) -> None:
    if "require_second_factor" in changed:
        lacking = Member.objects.filter(organization=organization, user__totp_secret="")
        for user_id in lacking.values_list("user_id", flat=True):
            recheck_sockets(user_id)


def _spend_app_code(user: User, code: str) -> bool:
    if user.wrong_codes >= MOST_WRONG_IN_A_ROW:
        message = _("After so many wrong codes, only a recovery code is accepted.")
        raise Refused("app_codes_locked", message, "code")
    try:
        step = factor_codes.step_of(decrypt(user.totp_secret), code)
    except Unreadable:
        message = _("This server can no longer check your app’s codes. Use a recovery code.")
        raise Refused("secret_unreadable", message, "code") from None
    if step is None:
        return False
    if step <= user.totp_last_step:
        raise Refused("code_used", _("That code was already used. Wait for the next one."), "code")
    user.totp_last_step = step
    return True


def _spend_recovery_code(user: User, code: str) -> bool:
    digest = factor_codes.recovery_digest(user, code)
    if digest not in user.recovery_digests:
        return False
    user.recovery_digests.remove(digest)
    left, actor = len(user.recovery_digests), Actor("user", user.pk)
    record_everywhere("member.recovery_code_used", user, actor=actor, left=left)
    return True


def _issue_recovery_codes(user: User) -> list[str]:
    codes = factor_codes.new_recovery_codes()
    user.recovery_digests = [factor_codes.recovery_digest(user, code) for code in codes]
    user.save(update_fields=FIELDS)
    return codes


def _remove(user: User, action: str, actor: Actor) -> None:
    _require_factor(user)
    user.totp_secret, user.totp_last_step, user.recovery_digests, user.wrong_codes = "", 0, [], 0
    user.save(update_fields=FIELDS)
    record_everywhere(action, user, actor=actor)
    recheck_sockets(user.pk)


def _lock(user: User) -> None:
    user.refresh_from_db(fields=FIELDS, from_queryset=User.objects.select_for_update(no_key=True))


def _lock_unchanged(user: User) -> None:
    """The request was let in under the factor that it saw, and not under a newer one."""
    seen = user.second_factor_id
    _lock(user)
    if user.second_factor_id != seen:
        raise Conflict("second_factor_changed", _("The second factor has just changed. Try again."))


def _require_factor(user: User) -> None:
    if not user.has_second_factor:
        raise Conflict("no_second_factor", _("This login has no second factor."))


def _wrong_code() -> Refused:
    return Refused("wrong_code", _("That code is not right. Check it and try again."), "code")
