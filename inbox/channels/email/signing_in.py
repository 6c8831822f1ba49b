"""An admin's trip to Google's or Microsoft's sign-in page, and back."""

import secrets
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from inbox.channels import accounts
from inbox.channels.adapter import CallFailed
from inbox.channels.email.adapter import Email
from inbox.channels.email.forms import MailboxForm
from inbox.channels.email.mailbox import Mailbox
from inbox.channels.email.servers import oauth
from inbox.channels.email.servers.connecting import in_words
from inbox.models import Channel, ChannelAccount
from tenants.accounts.views import member_required
from tenants.errors import NotFound, Refused
from tenants.lib.secrets import Unreadable
from tenants.middleware import MemberRequest

SESSION_KEY = "mailbox_sign_in"


@require_POST
@member_required
def start(request: MemberRequest, account_id: int) -> HttpResponse:
    account = _account(request, account_id)
    trip: dict[str, Any] = {
        "account_id": account_id,
        "state": secrets.token_urlsafe(),
        "verifier": secrets.token_urlsafe(48),
    }
    request.session[SESSION_KEY] = trip
    mailbox = Mailbox.without_secrets(account)
    return redirect(
        oauth.authorization_url(mailbox, _redirect_uri(request), trip["state"], trip["verifier"])
    )


@require_GET
@member_required
def finish(request: MemberRequest) -> HttpResponse:
    trip = request.session.pop(SESSION_KEY, None)
    if not trip or not constant_time_compare(trip["state"], request.GET.get("state", "")):
        messages.error(request, _("That sign-in is out of date. Start it again."))
        return redirect("admin:inbox_channelaccount_changelist")
    account = _account(request, trip["account_id"])
    try:
        _store_token(request, account, trip["verifier"])
    except Refused as refusal:
        messages.error(request, refusal.message)
    else:
        messages.success(request, _("Signed in. The mailbox works."))
    return redirect("admin:inbox_channelaccount_change", account.pk)


def _store_token(request: MemberRequest, account: ChannelAccount, verifier: str) -> None:
    failed = _("The sign-in did not work. %(why)s")
    if not (code := request.GET.get("code")):
        said = request.GET.get("error_description") or request.GET.get("error", "")
        raise Refused("invalid", failed % {"why": in_words(said)})
    try:
        mailbox = Mailbox.of(accounts.credentials_of(account))
        token = oauth.refresh_token_for(mailbox, _redirect_uri(request), code, verifier)
    except Unreadable:
        raise Refused("invalid", account.trouble) from None
    except CallFailed as failure:
        raise Refused("invalid", failed % {"why": failure.outcome.details}) from None
    values = MailboxForm.to_store({"oauth_refresh_token": token})
    trial = accounts.try_settings(Email(), account.external_id, values, account)
    accounts.change(request.member, account.pk, None, **values, poll_cursor=trial.poll_cursor)


def _account(request: MemberRequest, account_id: int) -> ChannelAccount:
    account = accounts.account_for(request.member, account_id)
    has_oauth = account.kind == Channel.EMAIL and Mailbox.without_secrets(account).oauth
    if not (request.member.is_admin and has_oauth):
        raise NotFound
    return account


def _redirect_uri(request: MemberRequest) -> str:
    return request.build_absolute_uri(reverse("mailbox_signed_in"))
