"""Finding the organization, member, key or site behind a request or a command."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.contrib.auth import HASH_SESSION_KEY
from django.contrib.sessions.backends.base import SessionBase
from django.core.management import CommandError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from tenants.errors import Forbidden, NotFound, Refused
from tenants.models import ApiKey, Grant, Member, Organization, Site, User
from tenants.models.organization import DEFAULT_SITE
from tenants.postgres.functions import across_tenants
from tenants.postgres.precompiled import Precompiled
from tenants.scope import tenant
from tenants.second_factor import has_outlived_factor, owes_second_factor

MEMBER_SESSION_KEY = "member"


def find_key(secret: str) -> ApiKey | None:
    for organization_id, key_id in across_tenants("valid_key", ApiKey.digest_of(secret)):
        with tenant(organization_id):
            return _key_with_organization.first(key_id)
    return None


@Precompiled
def _key_with_organization(key_id: int) -> QuerySet[ApiKey]:
    return ApiKey.objects.select_related("organization").filter(id=key_id)


def memberships(user: User) -> Iterator[Member]:
    """The active ones, oldest first."""
    for organization_id, member_id in across_tenants("members_of_user", user.pk):
        yield _load_member(organization_id, member_id)


def find_member(user: User) -> Member | None:
    return next(memberships(user), None)


def member_in_session(user: User, session: SessionBase) -> Member | None:
    """The membership that this login works under, for pages and sockets alike.

    None also while the session owes a second factor.
    """
    member = member_by_password(user, session)
    return None if member is None or owes_second_factor(member, session) else member


def member_by_password(user: User, session: SessionBase) -> Member | None:
    """None once the session has ended, a credential has changed or the member was deactivated."""
    if has_outlived_factor(user, session):
        return None
    chosen_id, deactivations = session.get(MEMBER_SESSION_KEY, (None, 0))
    for organization_id, member_id in across_tenants("members_of_user", user.pk):
        if chosen_id in (None, member_id):
            member = _load_member(organization_id, member_id)
            has_password = session.get(HASH_SESSION_KEY) == member.user.get_session_auth_hash()
            return member if has_password and member.deactivations == deactivations else None
    return None


def _load_member(organization_id: int, member_id: int) -> Member:
    with tenant(organization_id):
        (member,) = _member_with_organization_and_user(member_id)
    return member


@Precompiled
def _member_with_organization_and_user(member_id: int) -> QuerySet[Member]:
    return Member.objects.select_related("organization", "user").filter(id=member_id)


def find_organization(slug: str) -> Organization | None:
    for (organization_id,) in across_tenants("organization_by_slug", slug):
        with tenant(organization_id):
            return Organization.objects.get(id=organization_id)
    return None


def find_site(organization_slug: str, slug: str) -> Site | None:
    """With its organization loaded."""
    for (organization_id,) in across_tenants("organization_by_slug", organization_slug):
        with tenant(organization_id):
            return _site_with_organization.first(organization_id, slug)
    return None


@Precompiled
def _site_with_organization(organization_id: int, slug: str) -> QuerySet[Site]:
    sites = Site.objects.select_related("organization")
    return sites.filter(organization_id=organization_id, slug=slug)


def organization_ids() -> list[int]:
    return [organization_id for (organization_id,) in across_tenants("organizations")]


def each_organization() -> Iterator[Organization]:
    """The caller enters each one's scope itself, since a generator must not hold one open."""
    for organization_id in organization_ids():
        with tenant(organization_id):
            organization = Organization.objects.get(id=organization_id)
        yield organization


@contextmanager
def command_tenant(slug: str) -> Iterator[Organization]:
    organization = find_organization(slug)
    if organization is None:
        raise CommandError(f"There is no organization '{slug}'. Make it with `balcao create_org`.")
    try:
        with tenant(organization.pk):
            yield organization
    except Refused as error:
        raise CommandError(error.message) from error


def site_for(grant: Grant, slug: str, field: str = "site") -> Site:
    if site := _site_in_reach(grant, slug):
        return site
    raise NotFound(_("There is no site “%(slug)s”.") % {"slug": slug}, field)


def default_site_slug(grant: Grant) -> str | None:
    """None for a grant of one site, which is its default under any name."""
    return None if grant.site_ids is not None and len(grant.site_ids) == 1 else DEFAULT_SITE


def default_site_for(grant: Grant) -> Site:
    slug = default_site_slug(grant)
    site = _site_in_reach(grant, slug) if slug else grant.sites().first()
    if site is None:
        raise Refused("required", _("Say which site this is for."), "site")
    return site


def _site_in_reach(grant: Grant, slug: str) -> Site | None:
    site = _site_named.first(grant.organization_id, slug)
    return site if site and grant.sees_site(site.pk) else None


@Precompiled
def _site_named(organization_id: int, slug: str) -> QuerySet[Site]:
    return Site.objects.filter(organization_id=organization_id, slug=slug)


def require_every_site(grant: Grant, field: str | None = None) -> None:
    if grant.site_ids is not None:
        message = _("This affects every site, and your access is limited to some.")
        raise Forbidden("beyond_sites", message, field)


def require_classifications(grant: Grant, wanted: Iterable[str], field: str) -> None:
    if not set(wanted) <= set(grant.classifications):
        message = _("You cannot use a classification that you do not have yourself.")
        raise Forbidden("beyond_classifications", message, field)


def require_cover(grant: Grant, other: Grant) -> None:
    if not grant.covers(other):
        message = _("You cannot give or change access that goes beyond your own.")
        raise Forbidden("beyond_own_access", message)
