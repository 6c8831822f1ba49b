"""Logging in, logging out, and moving between organizations."""

from itertools import chain

from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import rotate_token

from audit.trail import ANONYMOUS, record
from tenants.access import (
    MEMBER_SESSION_KEY,
    each_organization,
    find_member,
    find_organization,
    memberships,
)
from tenants.accounts.sockets import recheck_sockets
from tenants.accounts.team import admit_superuser
from tenants.accounts.throttle import remember_browser
from tenants.errors import NotFound
from tenants.middleware import member_past_password
from tenants.models import Member, Organization, User
from tenants.models.setting_values import time_zones
from tenants.scope import tenant
from tenants.second_factor import forget_passed, note_passed


def first_member(user: User) -> Member | None:
    member = find_member(user)
    if member is None and user.is_superuser and (first := next(each_organization(), None)):
        return admit_superuser(first, user)
    return member


def log_in(request: HttpRequest, response: HttpResponse, member: Member, browser_zone: str) -> None:
    """A login with a second factor is still outside after this, until `finish_logging_in`."""
    user = member.user
    if not user.time_zone and browser_zone in time_zones():
        user.time_zone = browser_zone
        user.save(update_fields=["time_zone"])
    if request.user.is_authenticated and request.user != user:
        log_out(request)
    if not user.has_second_factor:
        _record_login(member)
    auth.login(request, user)
    forget_passed(request.session)
    request.session.cycle_key()  # Django would keep, and so revive, a deactivated member's
    _work_as(request, member)
    remember_browser(request, response, user.email)


def finish_logging_in(request: HttpRequest, member: Member) -> None:
    """For whoever has given a right code after their password."""
    _record_login(member, second_factor=True)
    request.session.cycle_key()  # whoever holds the old key has shown only the password
    note_passed(member.user, request.session)


def record_failed_login(email: str, meant: User | None = None) -> None:
    """Against every login of the address, unless it is known which one was `meant`."""
    logins = [meant] if meant else list(User.objects.filter(email=email))
    for member in chain.from_iterable(map(memberships, logins)):
        with tenant(member.organization_id):
            record("member.login_failed", member, actor=ANONYMOUS)


def log_out(request: HttpRequest) -> None:
    member = getattr(request, "member", None)
    auth.logout(request)
    if member:
        with tenant(member.organization_id):
            record("member.logged_out", member, actor=member.actor)
        recheck_sockets(member.user_id)


def organizations_open_to(user: User) -> list[Organization]:
    if user.is_superuser:
        return list(each_organization())
    return [member.organization for member in memberships(user)]


def is_working_in(request: HttpRequest, slug: str | None) -> bool:
    member = member_past_password(request)
    return member is not None and member.organization.slug == slug


def switch_organization(request: HttpRequest, user: User, slug: str) -> Member:
    member = _member_at(user, slug)
    with tenant(member.organization_id):
        record("organization.entered", member.organization, actor=member.actor)
    _work_as(request, member)
    # A form left open in another tab must not be saved into the organization just entered.
    rotate_token(request)
    return member


def _record_login(member: Member, **data: bool) -> None:
    with tenant(member.organization_id):
        record("member.logged_in", member, actor=member.actor, **data)


def _member_at(user: User, slug: str) -> Member:
    if user.is_superuser and (organization := find_organization(slug)):
        return admit_superuser(organization, user)
    for member in memberships(user):
        if member.organization.slug == slug:
            return member
    raise NotFound


def _work_as(request: HttpRequest, member: Member) -> None:
    request.session[MEMBER_SESSION_KEY] = (member.pk, member.deactivations)
    request.session.save()  # before the sockets read it
    recheck_sockets(member.user_id)
