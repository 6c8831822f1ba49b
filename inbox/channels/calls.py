"""Calls to a channel's provider. Each one's result says whether the account still works."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import structlog
from django.db import DatabaseError

from inbox.channels.accounts import credentials_of, note_breakage
from inbox.channels.adapter import (
    CallFailed,
    ChannelAdapter,
    Credentials,
    HasTemplates,
    WrongSetting,
)
from inbox.channels.registry import ADAPTERS
from inbox.models import (
    Activity,
    Attachment,
    Author,
    Breakage,
    ChannelAccount,
    Delivery,
    Dispatch,
    Owner,
    Route,
)
from inbox.outbox.outcomes import Outcome, Problem
from inbox.outbox.publishing import window_is_closed
from tenants.lib.secrets import Unreadable

log = structlog.get_logger(__name__)

BREAKAGES: dict[str, str] = {
    Problem.TOKEN: Breakage.TOKEN,
    Problem.PERMISSION: Breakage.PERMISSION,
    Problem.IMAP_LOGIN: Breakage.IMAP_LOGIN,
    Problem.SMTP_LOGIN: Breakage.SMTP_LOGIN,
    Problem.SIGN_IN: Breakage.SIGN_IN,
}


def send(dispatch: Dispatch) -> Outcome:
    assert dispatch.account
    part = dict(dispatch.payload)
    if not part:
        return Outcome(Delivery.FAILED, Problem.REMOVED)
    if "template" not in part and window_is_closed(dispatch.conversation):
        return Outcome(Delivery.FAILED, Problem.WINDOW)
    if _was_overtaken(dispatch):
        return Outcome(Delivery.FAILED, Problem.OVERTAKEN)
    asks_for_rating = dispatch.message and dispatch.message.activity == Activity.RATING_ASKED
    if asks_for_rating and not dispatch.conversation.resolved_at:
        return Outcome(Delivery.FAILED, Problem.REOPENED)
    # As when a person resends buttons that failed.
    if dispatch.conversation.owner != Owner.AI and not asks_for_rating:
        part.pop("choices", None)
    if "attachment_id" in part:
        part["attachment"] = Attachment.objects.get(id=part["attachment_id"])
    recipient = dispatch.conversation.route.recipient
    try:
        with calling(dispatch.account) as (adapter, credentials):
            external_id = adapter.send(credentials, recipient, part, str(dispatch.reference))
    except CallFailed as failure:
        return failure.outcome
    if dispatch.account.breakage in (Breakage.PERMISSION, Breakage.SMTP_LOGIN, Breakage.SIGN_IN):
        _note_after_call(dispatch.account, "")
    return Outcome(Delivery.SENT, external_id=external_id)


def _was_overtaken(dispatch: Dispatch) -> bool:
    """An echo does not wait in the outbox, so an AI answer that did would come after it."""
    message = dispatch.message
    if message is None or message.author != Author.AI or message.member_id:
        return False
    return dispatch.conversation.messages.filter(
        id__gt=message.pk, created_at__gt=dispatch.queued_at, particulars__is_echo=True
    ).exists()


def download(account: ChannelAccount, media_id: str) -> bytes:
    with calling(account) as (adapter, credentials):
        return adapter.download(credentials, media_id)


def show_typing(conversation_id: int) -> None:
    """Only while the agent still works: after its answer, it would promise another."""
    routes = Route.objects.filter(conversation_id=conversation_id).select_related("account")
    for route in routes.exclude(conversation__lease_token=None):
        with suppress(CallFailed), calling(route.account) as (adapter, credentials):
            adapter.show_typing(credentials, route.last_external_id)


def fetch_templates(account: ChannelAccount) -> None:
    adapter = ADAPTERS[account.kind]
    if account.parent_id and isinstance(adapter, HasTemplates):
        with calling(account) as (_adapter, credentials):
            account.templates = adapter.templates(credentials)
        connected = ChannelAccount.objects.filter(id=account.pk, removed_at=None)
        connected.update(templates=account.templates)


def check_account(account_id: int) -> None:
    """Finds a revoked token or a reset secret before a customer does."""
    account = ChannelAccount.objects.get(id=account_id)
    try:
        with calling(account) as (adapter, credentials):
            adapter.check_account(credentials)
    except WrongSetting as error:
        note_breakage(account, error.breakage or account.breakage)
    except CallFailed as failure:
        log.warning("account_not_checked", account_id=account_id, problem=failure.outcome.problem)
    else:
        if account.breakage != Breakage.PERMISSION:  # which only a send can show
            note_breakage(account, "")
        fetch_templates_quietly(account_id)


def fetch_templates_quietly(account_id: int) -> None:
    try:
        fetch_templates(ChannelAccount.objects.get(id=account_id))
    except CallFailed as failure:
        problem, code = failure.outcome.problem, failure.outcome.code
        log.warning("templates_not_fetched", account_id=account_id, problem=problem, code=code)


@contextmanager
def calling(account: ChannelAccount) -> Iterator[tuple[ChannelAdapter, Credentials]]:
    if account.removed_at:
        raise CallFailed(Delivery.FAILED, Problem.DISCONNECTED)
    try:
        yield ADAPTERS[account.kind], credentials_of(account)
    except Unreadable:
        raise CallFailed(Delivery.FAILED, Problem.UNREADABLE) from None
    except CallFailed as failure:
        if breakage := BREAKAGES.get(failure.outcome.problem):
            _note_after_call(account, breakage)
        raise
    # Any call proves the token, but not that it may send, nor the app's secret.
    if account.breakage == Breakage.TOKEN:
        _note_after_call(account, "")


def _note_after_call(account: ChannelAccount, breakage: str) -> None:
    # The outbox takes a database error to mean that nothing was sent.
    with suppress(DatabaseError):
        note_breakage(account, breakage)
