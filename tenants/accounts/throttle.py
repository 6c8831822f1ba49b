"""Limits on guessing passwords, kept in PostgreSQL so that they hold while Valkey is down.

One address spends its allowance for an account long before the account's own runs out, so one
stranger locks out nobody else. A browser that has logged in before has an allowance to itself,
so neither many strangers nor a colleague behind the same address can lock its owner out.
"""

import math
import secrets
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from tenants.errors import Refused
from tenants.lib.rates import network_of
from tenants.models import LoginFailure, User
from tenants.postgres.locks import lock

WINDOW = timedelta(minutes=15)
PER_ACCOUNT_AT_ADDRESS = PER_KNOWN_BROWSER = 5
PER_ACCOUNT = 30
PER_ADDRESS = 100

BROWSER_COOKIE = "known_browser"
BROWSER_MEMORY = timedelta(days=365)


class TooManyGuesses(Refused):
    status = 429

    def __init__(self, wait: timedelta) -> None:
        self.seconds = max(1, math.ceil(wait.total_seconds()))
        minutes = math.ceil(self.seconds / 60)
        message = ngettext(
            "Too many wrong passwords. Try again in %(minutes)d minute.",
            "Too many wrong passwords. Try again in %(minutes)d minutes.",
            minutes,
        )
        super().__init__("too_many_guesses", message % {"minutes": minutes})


@transaction.atomic
def guess(request: HttpRequest, email: str, is_right: Callable[[], bool]) -> bool:
    """Runs a check of the account's password, unless too many have failed."""
    allowances = _allowances(request, email)
    lock(f"login:{email}")  # or guesses sent together would all pass the count
    if wait := max(_wait(allowance, limit) for allowance, limit in allowances.items()):
        raise TooManyGuesses(wait)
    was_right = is_right()
    if was_right:
        LoginFailure.objects.filter(allowance=next(iter(allowances))).delete()
    else:
        LoginFailure.objects.bulk_create(LoginFailure(allowance=name) for name in allowances)
    _forget_old_failures()
    return was_right


def remember_browser(request: HttpRequest, response: HttpResponse, email: str) -> None:
    response.set_signed_cookie(
        BROWSER_COOKIE,
        secrets.token_hex(16),
        salt=_salt(email),
        max_age=BROWSER_MEMORY,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )


def _salt(email: str) -> str:
    """Whoever knew an earlier password may have collected cookies, each with its allowance."""
    return f"{email} {User.objects.filter(email=email).values_list('password').first()}"


def _allowances(request: HttpRequest, email: str) -> dict[str, int]:
    """Narrowest first: that is the one that a right password clears."""
    if browser := request.get_signed_cookie(BROWSER_COOKIE, "", _salt(email), BROWSER_MEMORY):
        return {_digest("browser", browser): PER_KNOWN_BROWSER}
    address = network_of(request.META.get("REMOTE_ADDR", ""))
    return {
        _digest("both", f"{address} {email}"): PER_ACCOUNT_AT_ADDRESS,
        _digest("account", email): PER_ACCOUNT,
        _digest("address", address): PER_ADDRESS,
    }


def _digest(kind: str, value: str) -> str:
    return salted_hmac(f"login.{kind}", value, algorithm="sha256").hexdigest()


def _wait(allowance: str, limit: int) -> timedelta:
    since = timezone.now() - WINDOW
    failures = LoginFailure.objects.filter(allowance=allowance, created_at__gt=since)
    times = failures.order_by("-created_at").values_list("created_at", flat=True)
    return next((time - since for time in times[limit - 1 : limit]), timedelta())


def _forget_old_failures() -> None:
    old = LoginFailure.objects.filter(created_at__lte=timezone.now() - WINDOW)
    LoginFailure.objects.filter(id__in=old.select_for_update(skip_locked=True)).delete()
