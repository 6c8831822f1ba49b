"""The URL that a provider calls. Its random key names the account, whose adapter checks it."""

from collections import defaultdict
from typing import cast

import structlog
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from inbox.channels import arrivals
from inbox.channels.accounts import credentials_of
from inbox.channels.adapter import ReceivesPosts
from inbox.channels.events import Update
from inbox.channels.registry import ADAPTERS
from inbox.models import ChannelAccount
from tenants.lib.secrets import Unreadable
from tenants.postgres.functions import across_tenants
from tenants.scope import tenant

log = structlog.get_logger(__name__)


@csrf_exempt
@require_http_methods(["GET", "POST"])
def webhook(request: HttpRequest, kind: str, path_key: str) -> HttpResponse:
    for organization_id, account_id in across_tenants("account_by_path_key", path_key):
        with tenant(organization_id):
            for account in ChannelAccount.objects.filter(id=account_id, kind=kind):
                if not isinstance(ADAPTERS[kind], ReceivesPosts):
                    break
                try:
                    return (_handshake if request.method == "GET" else _receive)(request, account)
                except Unreadable:  # the provider keeps it, and tries again
                    return _plain("The channel's secrets must be entered again.", 503)
    return _no_such_channel()


def _handshake(request: HttpRequest, account: ChannelAccount) -> HttpResponse:
    if account.removed_at:
        return _no_such_channel()
    answer = _adapter_of(account).handshake(credentials_of(account), request)
    return _plain("The verify token is wrong.", 403) if answer is None else _plain(answer, 200)


def _receive(request: HttpRequest, account: ChannelAccount) -> HttpResponse:
    adapter = _adapter_of(account)
    if account.removed_at and not adapter.shares_urls:
        return _no_such_channel()
    body = request.read(adapter.max_body_bytes + 1)  # request.body has other pages' lower limit
    if len(body) > adapter.max_body_bytes:
        return _plain("The body is too large.", 413)
    # A disconnected number's URL may be the one that its app posts the other numbers' updates to.
    signers = _siblings_of(account) if account.removed_at else [account]
    if not any(_is_signed_for(signer, request, body) for signer in signers):
        return _no_such_channel() if account.removed_at else _plain("The signature is wrong.", 403)
    try:
        parsed = adapter.parse(body)
    except ValueError as error:
        return _plain(str(error), 400)
    by_account: dict[str, list[Update]] = defaultdict(list)
    with translation.override(account.organization.language):
        for update in adapter.read(parsed):
            by_account[update.account_id or account.external_id].append(update)
    for external_id, updates in by_account.items():
        if addressee := _addressee(account, external_id, request, body):
            arrivals.accept(addressee, updates)
        else:
            log.warning("update_for_unknown_address", account_id=account.pk)
    return _plain("", 200)


def _addressee(
    account: ChannelAccount, external_id: str, request: HttpRequest, body: bytes
) -> ChannelAccount | None:
    """One app posts all its numbers' updates to one URL. Each number's own secret must agree."""
    if external_id == account.external_id and not account.removed_at:
        return account
    for sibling in _siblings_of(account).filter(external_id=external_id):
        if _is_signed_for(sibling, request, body):
            return sibling
    return None


def _siblings_of(account: ChannelAccount) -> QuerySet[ChannelAccount]:
    return ChannelAccount.objects.filter(
        organization_id=account.organization_id, kind=account.kind, removed_at=None
    )


def _is_signed_for(account: ChannelAccount, request: HttpRequest, body: bytes) -> bool:
    return _adapter_of(account).is_authentic(credentials_of(account), request, body)


def _adapter_of(account: ChannelAccount) -> ReceivesPosts:
    return cast(ReceivesPosts, ADAPTERS[account.kind])


def _no_such_channel() -> HttpResponse:
    return _plain("There is no such channel.", 404)


def _plain(text: str, status: int) -> HttpResponse:
    return HttpResponse(text, "text/plain; charset=utf-8", status=status)
