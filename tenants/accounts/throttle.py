"""Limits on guessing passwords and codes, kept in PostgreSQL so they hold while Valkey is down.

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
NEW_PASSWORDS = 10
CODES_PER_LOGIN = 5

BROWSER_COOKIE = "known_browser"
BROWSER_MEMORY = timedelta(days=365)


class TooManyGuesses(Refused):
    status = 429

    def __init__(self, wait: timedelta) -> None:
        self.seconds = max(1, math.ceil(wait.total_seconds()))
        minutes = math.ceil(self.seconds / 60)
        super().__init__("too_many_guesses", self.wording(minutes) % {"minutes": minutes})

    def wording(self, minutes: int) -> str:
        return ngettext(
            "Too many wrong passwords. Try again in %(minutes)d minute.",
            "Too many wrong passwords. Try again in %(minutes)d minutes.",
            minutes,
        )


class TooManyCodes(TooManyGuesses):
    def wording(self, minutes: int) -> str:
        return ngettext(
            "Too many wrong codes. Try again in %(minutes)d minute.",
            "Too many wrong codes. Try again in %(minutes)d minutes.",
            minutes,
        )


@transaction.atomic
def guess(
    request: HttpRequest, email: str, is_right: Callable[[], bool], *, as_stranger: bool = False
) -> bool:
    """Runs a check of the account's password, unless too many have failed."""
    known = None if as_stranger else known_login(request, email)
    allowances = _own_allowance(request, known) if known else _shared_allowances(request, email)
    _require_room(email, allowances)
    was_right = is_right()
    if not was_right:
        LoginFailure.objects.bulk_create(LoginFailure(allowance=name) for name in allowances)
    elif known:  # the shared ones stay: those guesses may have been at another login of the address
        LoginFailure.objects.filter(allowance__in=allowances).delete()
    elif User.objects.filter(email=email).count() == 1:
        LoginFailure.objects.filter(allowance=_account_at_address(request, email)).delete()
    _forget_old_failures()
    return was_right


@transaction.atomic
def count_new_password(organization_id: int | None, email: str) -> None:
    """A new password is compared with the address's other logins, which makes it a guess too."""
    allowance = _digest("new password", f"{organization_id} {email}")
    _require_room(email, {allowance: NEW_PASSWORDS})
    LoginFailure.objects.create(allowance=allowance)


def guess_code(user: User, is_right: Callable[[], bool]) -> bool:
    """Call it with the login's row locked.

    There is one allowance for every address and browser: no stranger gets as far as the code.
    """
    allowance = _digest("code", user.second_factor_id)
    if wait := _wait(allowance, CODES_PER_LOGIN):
        raise TooManyCodes(wait)
    if was_right := is_right():
        LoginFailure.objects.filter(allowance=allowance).delete()
    else:
        LoginFailure.objects.create(allowance=allowance)
    return was_right


def known_login(request: HttpRequest, email: str) -> User | None:
    """The login of this address that the browser last used, if its password is still the same."""
    logins = User.objects.filter(email=email)
    return next((login for login in logins if _browser_id(request, login)), None)


def remember_browser(request: HttpRequest, response: HttpResponse, email: str) -> None:
    """For the login that the request has just entered."""
    login = User.objects.get(id=request.user.pk or 0, email=email)
    response.set_signed_cookie(
        BROWSER_COOKIE,
        secrets.token_hex(16),
        salt=_salt(login),
        max_age=BROWSER_MEMORY,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )


def _salt(login: User) -> str:
    """Whoever knew an earlier password may have collected cookies, each with its allowance."""
    return f"{login.email} {(login.password,)}"


def _browser_id(request: HttpRequest, login: User) -> str:
    return request.get_signed_cookie(BROWSER_COOKIE, "", _salt(login), BROWSER_MEMORY) or ""


def _own_allowance(request: HttpRequest, login: User) -> dict[str, int]:
    return {_digest("browser", _browser_id(request, login)): PER_KNOWN_BROWSER}


def _shared_allowances(request: HttpRequest, email: str) -> dict[str, int]:
    return {
        _account_at_address(request, email): PER_ACCOUNT_AT_ADDRESS,
        _digest("account", email): PER_ACCOUNT,
        _digest("address", _network(request)): PER_ADDRESS,
    }


def _account_at_address(request: HttpRequest, email: str) -> str:
    return _digest("both", f"{_network(request)} {email}")


def _network(request: HttpRequest) -> str:
    return network_of(request.META.get("REMOTE_ADDR", ""))


def _digest(kind: str, value: str) -> str:
    return salted_hmac(f"login.{kind}", value, algorithm="sha256").hexdigest()


def _require_room(email: str, allowances: dict[str, int]) -> None:
    lock(f"login:{email}")  # or guesses sent together would all pass the count
    if wait := max(_wait(allowance, limit) for allowance, limit in allowances.items()):
        raise TooManyGuesses(wait)


def _wait(allowance: str, limit: int) -> timedelta:
    since = timezone.now() - WINDOW
    failures = LoginFailure.objects.filter(allowance=allowance, created_at__gt=since)
    times = failures.order_by("-created_at").values_list("created_at", flat=True)
    return next((time - since for time in times[limit - 1 : limit]), timedelta())


def _forget_old_failures() -> None:
    old = LoginFailure.objects.filter(created_at__lte=timezone.now() - WINDOW)
    LoginFailure.objects.filter(id__in=old.select_for_update(skip_locked=True)).delete()
