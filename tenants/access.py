"""Finding the organization, member, key or site behind a request or a command."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import NamedTuple

from django.contrib.auth import HASH_SESSION_KEY
from django.contrib.sessions.backends.base import SessionBase
from django.core.management import CommandError
from django.utils.translation import gettext as _

from tenants.errors import Forbidden, NotFound, Refused
from tenants.models import ApiKey, Grant, Member, Organization, Site, User
from tenants.models.organization import DEFAULT_SITE
from tenants.postgres.functions import across_tenants
from tenants.scope import tenant

MEMBER_SESSION_KEY = "member"


class LoadedKey(NamedTuple):
    key: ApiKey
    versions: list[int]  # of its organization's row and its own, which any change replaces


_loaded_keys: dict[str, LoadedKey] = {}


def find_key(secret: str) -> ApiKey | None:
    digest = ApiKey.digest_of(secret)
    for organization_id, _id, *versions in across_tenants("key_versions", digest):
        loaded = _loaded_keys.get(digest)
        if loaded is None or loaded.versions != versions:
            with tenant(organization_id):
                row = ApiKey.objects.select_related("organization").get(digest=digest)
            loaded = _loaded_keys[digest] = LoadedKey(row, versions)
        key = copy(loaded.key)  # callers may change either row
        key.organization = copy(loaded.key.organization)
        return key
    _loaded_keys.pop(digest, None)
    return None


def key_as_last_found(secret: str) -> LoadedKey | None:
    """With no query, so it may be revoked by now: act only where its versions are checked."""
    return _loaded_keys.get(ApiKey.digest_of(secret))


def memberships(user: User) -> Iterator[Member]:
    """The active ones, oldest first."""
    for organization_id, member_id in across_tenants("members_of_user", user.pk):
        yield _load_member(organization_id, member_id)


def find_member(user: User) -> Member | None:
    return next(memberships(user), None)


def member_in_session(user: User, session: SessionBase) -> Member | None:
    """The membership that this login works under, for pages and sockets alike.

    None once the session has ended, the password has changed or the member was deactivated.
    """
    chosen_id, deactivations = session.get(MEMBER_SESSION_KEY, (None, 0))
    for organization_id, member_id in across_tenants("members_of_user", user.pk):
        if chosen_id in (None, member_id):
            member = _load_member(organization_id, member_id)
            has_password = session.get(HASH_SESSION_KEY) == member.user.get_session_auth_hash()
            return member if has_password and member.deactivations == deactivations else None
    return None


def _load_member(organization_id: int, member_id: int) -> Member:
    with tenant(organization_id):
        return Member.objects.select_related("organization", "user").get(id=member_id)


def find_organization(slug: str) -> Organization | None:
    for (organization_id,) in across_tenants("organization_by_slug", slug):
        with tenant(organization_id):
            return Organization.objects.get(id=organization_id)
    return None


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
    if site := grant.sites().filter(slug=slug).first():
        return site
    raise NotFound(_("There is no site “%(slug)s”.") % {"slug": slug}, field)


def default_site_slug(grant: Grant) -> str | None:
    """None for a grant of one site, which is its default under any name."""
    return None if grant.site_ids is not None and len(grant.site_ids) == 1 else DEFAULT_SITE


def default_site_for(grant: Grant) -> Site:
    slug = default_site_slug(grant)
    site = (grant.sites().filter(slug=slug) if slug else grant.sites()).first()
    if site is None:
        raise Refused("required", _("Say which site this is for."), "site")
    return site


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
