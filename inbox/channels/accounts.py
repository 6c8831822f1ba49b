"""Connecting, changing and disconnecting the organization's addresses on external channels."""

import json
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.trail import SYSTEM, apply_changes, record
from inbox.channels.adapter import CallFailed, ChannelAdapter, Credentials, Polled
from inbox.models import Breakage, ChannelAccount
from tenants.errors import Conflict, NotFound, Refused
from tenants.lib.after_commit import enqueue
from tenants.lib.secrets import Unreadable, decrypt, encrypt
from tenants.models import Grant, ServiceKind, Site
from tenants.outages.breaker import Breaker
from tenants.postgres.locks import lock

TEMPLATES_TASK = "inbox.outbox.tasks.fetch_templates"


@dataclass(frozen=True)
class Trial:
    is_confirmed: bool  # False if the provider gave no verdict
    poll_cursor: Any = None  # for `connect` and `change`, where polling must start from there


def account_for(grant: Grant, account_id: int) -> ChannelAccount:
    if account := ChannelAccount.objects.visible_to(grant).filter(id=account_id).first():
        return account
    raise NotFound


def credentials_of(account: ChannelAccount) -> Credentials:
    try:
        secrets = json.loads(decrypt(account.sealed_secrets))
    except Unreadable:
        note_breakage(account, Breakage.UNREADABLE)
        raise
    if account.breakage == Breakage.UNREADABLE:  # the old key is back
        note_breakage(account, "")
    return Credentials(account.external_id, account.parent_id, secrets, account.options, account.pk)


def check_is_new(grant: Grant, kind: str, external_id: str) -> ChannelAccount | None:
    """Returns the account that it once was, if any."""
    former = ChannelAccount.objects.filter(
        organization_id=grant.organization_id, kind=kind, external_id=external_id
    ).first()
    # Connecting it again resumes its conversations, so that takes rights to its former site.
    if former and not (former.removed_at and grant.sees_site(former.site_id)):
        raise Conflict("already_connected", _("This one is already connected."))
    return former


def kept_secrets(account: ChannelAccount, given: dict[str, str]) -> dict[str, str]:
    """Each secret that was left blank keeps its stored value."""
    missing = [name for name, value in given.items() if not value]
    try:
        stored = json.loads(decrypt(account.sealed_secrets)) if missing else {}
    except Unreadable:
        raise Refused("required", str(Breakage.UNREADABLE.label), missing[0]) from None
    return {name: value or stored.get(name, "") for name, value in given.items()}


def try_settings(
    adapter: ChannelAdapter,
    external_id: str,
    values: dict[str, Any],
    account: ChannelAccount | None = None,
) -> Trial:
    """Before `connect` or `change`, with their values."""
    secrets, parent_id, options = values["secrets"], values["parent_id"], values["options"]
    if account:
        options = account.options | options
        if (
            not any(secrets.values())
            and parent_id in ("", account.parent_id)
            and options == account.options
        ):
            return Trial(True)  # nothing that the provider sees has changed
        adapter.check_change(account, values)
        secrets, parent_id = kept_secrets(account, secrets), parent_id or account.parent_id
    try:
        cursor = adapter.check_account(Credentials(external_id, parent_id, secrets, options))
    except CallFailed:
        return Trial(False)
    if account and isinstance(adapter, Polled):
        cursor = adapter.cursor_after_change(account.poll_cursor, cursor)
        return Trial(True, None if cursor == account.poll_cursor else cursor)
    return Trial(True, cursor)


@transaction.atomic
def connect(
    grant: Grant,
    kind: str,
    external_id: str,
    site: Site,
    secrets: dict[str, str],
    parent_id: str,
    options: dict[str, Any] | None = None,
    poll_cursor: Any = None,
) -> ChannelAccount:
    lock(f"channels:{grant.organization_id}")
    account = check_is_new(grant, kind, external_id) or ChannelAccount(
        organization_id=grant.organization_id, kind=kind, external_id=external_id
    )
    account.site, account.parent_id = site, parent_id or account.parent_id
    account.sealed_secrets = encrypt(json.dumps(secrets))
    account.options, account.removed_at, account.breakage = options or {}, None, ""
    account.poll_cursor, account.poll_due_at = poll_cursor, timezone.now()
    account.save()
    record("channel.connected", account, actor=grant.actor, kind=kind, site_id=site.pk)
    ask_for_templates(account)
    return account


@transaction.atomic
def change(
    grant: Grant,
    account_id: int,
    site: Site | None,
    secrets: dict[str, str],
    parent_id: str,
    options: dict[str, Any] | None = None,
    poll_cursor: Any = None,
) -> ChannelAccount:
    account = _locked(grant, account_id)
    values = {"site_id": (site or account.site).pk, "parent_id": parent_id or account.parent_id}
    changes = apply_changes(account, values | {"options": account.options | (options or {})})
    if replaced := [name for name, value in secrets.items() if value]:
        account.sealed_secrets = encrypt(json.dumps(kept_secrets(account, secrets)))
    if replaced or "options" in changes:
        account.breakage, account.poll_due_at = "", timezone.now()
        account.poll_cursor = account.poll_cursor if poll_cursor is None else poll_cursor
    if changes or replaced:
        account.save()
        Breaker.of(ServiceKind.CHANNEL, account).forget()
        record("channel.changed", account, actor=grant.actor, changes=changes, replaced=replaced)
        ask_for_templates(account)
    return account


@transaction.atomic
def disconnect(grant: Grant, account_id: int) -> None:
    account = _locked(grant, account_id)
    account.removed_at, account.sealed_secrets = timezone.now(), ""
    account.templates, account.breakage, account.last_heard_at = [], "", None
    account.save()
    Breaker.of(ServiceKind.CHANNEL, account).forget()
    record("channel.disconnected", account, actor=grant.actor)


@transaction.atomic
def renew_secret(account_id: int, name: str, old: str, new: str) -> None:
    """For one that the provider replaces by itself, unless an admin has replaced it meanwhile."""
    connected = ChannelAccount.objects.filter(id=account_id, removed_at=None)
    for account in connected.select_for_update(no_key=True):
        secrets = json.loads(decrypt(account.sealed_secrets))
        if secrets.get(name) == old:
            connected.update(sealed_secrets=encrypt(json.dumps(secrets | {name: new})))


def note_breakage(account: ChannelAccount, breakage: str) -> None:
    if account.breakage == breakage:
        return
    # Only while it has the same secrets: an admin may have replaced them since it was read.
    same = ChannelAccount.objects.filter(id=account.pk, sealed_secrets=account.sealed_secrets)
    with transaction.atomic():
        if same.filter(removed_at=None).exclude(breakage=breakage).update(breakage=breakage):
            action = "channel.broke" if breakage else "channel.recovered"
            record(action, account, actor=SYSTEM, breakage=breakage)
    account.breakage = breakage


def ask_for_templates(account: ChannelAccount) -> None:
    if account.parent_id:
        enqueue(TEMPLATES_TASK, account.organization_id, account.pk)


def _locked(grant: Grant, account_id: int) -> ChannelAccount:
    visible = ChannelAccount.objects.visible_to(grant).select_for_update(no_key=True)
    if account := visible.filter(id=account_id).first():
        return account
    raise NotFound
