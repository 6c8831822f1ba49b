"""Finding a login by address and password.

A login can be made without confirming its address, so an address may have several, each unaware of
the others. They are told apart by their passwords, which must therefore differ.
"""

import functools

from django.contrib.auth.hashers import make_password
from django.core.management import CommandError
from django.http import HttpRequest

from tenants.access import command_tenant
from tenants.accounts.throttle import TooManyGuesses, guess, known_login
from tenants.models import Member, User

# An answer takes as long for no login, one or two, so its time does not say if there is another.
FEWEST_HASHES = 2


def find_login(request: HttpRequest, email: str, password: str) -> User | None:
    """Counts against the limits on wrong passwords."""
    found = functools.cache(lambda: logins_with(email, password))
    known = known_login(request, email)
    if known and guess(request, email, lambda: known in found()):
        return known
    try:
        # A known browser's allowance is for its own login. To the others it is a stranger.
        was_right = guess(request, email, lambda: bool(found()), as_stranger=True)
    except TooManyGuesses:
        if known:
            return None
        raise
    return found()[0] if was_right else None


def logins_with(email: str, password: str) -> list[User]:
    logins = list(User.objects.filter(email=email, is_active=True).order_by("id"))
    for _missing in range(len(logins), FEWEST_HASHES):
        make_password(password)
    return [login for login in logins if login.check_password(password)]


def login_for_command(email: str, slug: str | None) -> User:
    logins = list(User.objects.filter(email=email.strip().lower()))
    if slug:
        with command_tenant(slug):
            logins = [login for login in logins if Member.objects.filter(user=login).exists()]
    if not logins:
        raise CommandError(f"user '{email}' does not exist")
    if len(logins) > 1:
        raise CommandError(f"{email} has several logins. Name one with --organization SLUG.")
    return logins[0]
