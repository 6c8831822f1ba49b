"""Tries a number's settings against Meta, and subscribes the app, without which nothing comes."""

import hashlib
import hmac
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import quote

from django.utils.translation import gettext as _

from inbox.channels.adapter import CallFailed, Credentials, WrongSetting
from inbox.channels.whatsapp import graph
from inbox.models import Breakage
from inbox.outbox.outcomes import Problem


def check(credentials: Credentials) -> None:
    token, secret = (credentials.secrets[name].encode() for name in ("access_token", "app_secret"))
    # Meta refuses a request whose proof was made with another secret than the app's.
    proof = f"appsecret_proof={hmac.new(secret, token, hashlib.sha256).hexdigest()}"
    with _blaming("phone_number_id"):
        graph.get(credentials, f"{credentials.external_id}?fields=display_phone_number&{proof}")
    if credentials.parent_id:
        with _blaming("parent_id"):
            path = f"{quote(credentials.parent_id, safe='')}/subscribed_apps?{proof}"
            if not _has_own_callback(credentials, path):
                graph.post_json(credentials, path, {})


def _has_own_callback(credentials: Credentials, path: str) -> bool:
    """Subscribing again would erase a callback URL that was set for this account alone."""
    with suppress(CallFailed):
        apps = graph.get(credentials, path)["data"].each()
        return any(app["override_callback_uri"].text() for app in apps)
    return False


@contextmanager
def _blaming(id_field: str) -> Iterator[None]:
    try:
        yield
    except CallFailed as failure:
        problem, details = failure.outcome.problem, failure.outcome.details
        said = _("Meta says: “%(details)s”") % {"details": details}
        if "appsecret_proof" in details:
            message = _("This is not the secret of the app that the access token belongs to.")
            raise WrongSetting(message, "app_secret", Breakage.APP_SECRET) from None
        if problem == Problem.TOKEN:
            message = _("This access token is wrong or has expired.")
            raise WrongSetting(f"{message} {said}", "access_token", Breakage.TOKEN) from None
        if problem == Problem.PERMISSION:
            message = _("This access token lacks a permission.")
            raise WrongSetting(f"{message} {said}", "access_token", Breakage.NO_ACCESS) from None
        # Meta has the same code for this as for any bad parameter.
        if "does not exist" in details:
            message = _("There is no such id, or the access token may not use it.")
            raise WrongSetting(message, id_field, Breakage.NO_ACCESS) from None
        raise
