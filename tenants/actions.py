import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.trail import Actor, apply_changes, record
from tenants.access import require_classifications, require_every_site
from tenants.errors import Conflict, Refused
from tenants.models import (
    ApiKey,
    Grant,
    Member,
    Organization,
    Provider,
    RagBackend,
    Role,
    ServiceKind,
    Site,
    Team,
    User,
)
from tenants.models.model_profile import LOCAL_MODEL
from tenants.models.organization import DEFAULT_SITE
from tenants.models.provider_key import has_key
from tenants.outages.breaker import forget_failures
from tenants.scope import tenant

# The seam to the apps above. Sent in the transaction, with `organization`, `changed` and `actor`.
settings_changed = Signal()
# Sent in the transaction that changes what a member may see or take on, with `member` and `actor`.
member_changed = Signal()
# Asked before the settings form saves, with `organization` as it is and the `values` that would
# change. Receivers return a list of sentences, and any sentence makes the admin confirm.
settings_warnings = Signal()

KEY_PREFIX = "blc_"
KEY_USE_PRECISION = timedelta(minutes=1)
DEFAULT_TIME_ZONES = {"pt-br": "America/Sao_Paulo", "en": "UTC"}


def create_organization(slug: str, *, name: str, language: str, actor: Actor) -> Organization:
    # The policy admits a row only from inside its tenant, so the id is drawn first.
    with connection.cursor() as cursor:
        cursor.execute("SELECT nextval(pg_get_serial_sequence('tenants_organization', 'id'))")
        (organization_id,) = cursor.fetchone()
    organization = Organization(
        id=organization_id,
        slug=slug,
        name=name,
        language=language,
        time_zone=DEFAULT_TIME_ZONES[language],
        embedding_model=settings.EMBEDDING_MODEL,
        agent_model=f"gemini:{settings.GEMINI_MODEL}" if settings.GEMINI_API_KEY else LOCAL_MODEL,
    )
    organization.clean_fields()
    try:
        with tenant(organization_id), transaction.atomic():
            organization.save(force_insert=True)
            record("organization.created", organization, actor=actor)
            create_site(organization, slug=DEFAULT_SITE, name=name, actor=actor)
    except IntegrityError as error:
        message = _("An organization called “%(slug)s” already exists.") % {"slug": slug}
        raise Conflict("slug_taken", message, "slug") from error
    return organization


@transaction.atomic
def change_settings(organization: Organization, values: dict[str, Any], *, actor: Actor) -> None:
    organization.refresh_from_db(from_queryset=Organization.objects.select_for_update(no_key=True))
    if values.get("default_team_id") is not None:  # under the lock that deleting a team takes
        _require_teams(organization, [values["default_team_id"]], "default_team_id")
    if changes := apply_changes(organization, values):
        organization.save(update_fields=list(changes))
        if changes.keys() & {"agent_model", "rag_backend"}:
            forget_failures(organization.pk, ServiceKind.MODEL)
        record("settings.changed", organization, actor=actor, changes=changes)
        settings_changed.send(Organization, organization=organization, changed=changes, actor=actor)


def check_settings_change(grant: Grant, values: dict[str, Any]) -> None:
    """The rules that depend on who makes the change, or on this installation."""
    require_every_site(grant)
    present = grant.organization
    changed = {name: value for name, value in values.items() if value != getattr(present, name)}

    # Otherwise an admin could read what they may not, by having the agent quote it.
    added = set(changed.get("agent_classifications", ())) - set(present.agent_classifications)
    require_classifications(grant, added, "agent_classifications")

    provider = changed.get("agent_model", "").partition(":")[0]
    if provider in Provider.values:
        _require_key(Provider(provider), "agent_model")
    if changed.get("rag_backend") == RagBackend.GOOGLE_FILE_SEARCH:
        _require_key(Provider.GEMINI, "rag_backend")


def _require_key(provider: Provider, field: str) -> None:
    if not has_key(provider):
        message = _(
            "There is no working key for this. Give yours under Provider keys in the admin, or "
            "set %(variable)s and restart Balcão."
        )
        raise Refused("key_missing", message % {"variable": provider.variables}, field)


def warnings_about(organization: Organization, values: dict[str, Any]) -> list[str]:
    answers = settings_warnings.send(Organization, organization=organization, values=values)
    return [warning for _receiver, warnings in answers for warning in warnings or ()]


def create_site(organization: Organization, *, slug: str, name: str, actor: Actor) -> Site:
    try:
        with transaction.atomic():
            site = Site.objects.create(organization=organization, slug=slug, name=name)
            record("site.created", site, actor=actor, slug=slug)
    except IntegrityError as error:
        message = _("A site called “%(slug)s” already exists.") % {"slug": slug}
        raise Conflict("slug_taken", message, "slug") from error
    return site


@transaction.atomic
def rename_site(site: Site, name: str, *, actor: Actor) -> None:
    site.name = name
    site.save(update_fields=["name"])
    record("site.renamed", site, actor=actor, name=name)


@transaction.atomic
def add_member(
    organization: Organization,
    user: User,
    *,
    role: Role,
    classifications: Sequence[str],
    site_ids: list[int] | None = None,
    actor: Actor,
) -> Member:
    rights = {"role": role, "classifications": list(classifications), "site_ids": site_ids}
    member = Member.objects.create(organization=organization, user=user, **rights)
    record("member.added", member, actor=actor, **rights)
    return member


@transaction.atomic
def create_key(
    organization: Organization,
    *,
    name: str,
    role: str,
    classifications: Sequence[str],
    site_ids: list[int] | None = None,
    team_ids: list[int] | None = None,
    secret: str = "",
    actor: Actor,
) -> tuple[ApiKey, str]:
    """Returns the key and its secret, which is stored only as a digest."""
    secret = KEY_PREFIX + (secret or secrets.token_urlsafe(32))
    rights: dict[str, Any] = {
        "role": role,
        "classifications": list(classifications),
        "site_ids": site_ids,
    }
    if team_ids is not None:
        _check_team_limit(organization, role, team_ids)
        rights["team_ids"] = sorted(set(team_ids))
    key = ApiKey.objects.create(
        organization=organization,
        name=name,
        prefix=secret[:10],
        digest=ApiKey.digest_of(secret),
        **rights,
    )
    record("key.created", key, actor=actor, **rights)
    return key, secret


def _check_team_limit(organization: Organization, role: str, team_ids: list[int]) -> None:
    if role != Role.OPERATOR:
        raise Refused("invalid", _("Only an operator can be limited to teams."), "team_ids")
    _require_teams(organization, team_ids, "team_ids")


def _require_teams(organization: Organization, team_ids: list[int], field: str) -> None:
    known = Team.objects.filter(organization=organization, id__in=team_ids)
    if known.count() < len(set(team_ids)):
        raise Refused("no_team", _("There is no such team."), field)


def note_key_use(key: ApiKey) -> None:
    if not is_key_use_noted(key):
        with tenant(key.organization_id):
            unchanged = ApiKey.objects.filter(id=key.pk, last_used_at=key.last_used_at)
            unchanged.update(last_used_at=timezone.now())


def is_key_use_noted(key: ApiKey) -> bool:
    return key.last_used_at is not None and timezone.now() - key.last_used_at <= KEY_USE_PRECISION


@transaction.atomic
def revoke_key(key: ApiKey, *, actor: Actor) -> None:
    key.revoked_at = timezone.now()
    key.save(update_fields=["revoked_at"])
    record("key.revoked", key, actor=actor)


@transaction.atomic
def choose_language(member: Member, language: str) -> None:
    member.user.language = language
    member.user.save(update_fields=["language"])
    record("member.language_chosen", member, actor=member.actor, language=language)
