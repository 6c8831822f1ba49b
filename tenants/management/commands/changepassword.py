from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management import CommandError

from audit.trail import SYSTEM
from tenants.access import command_tenant
from tenants.accounts.logins import logins_with
from tenants.accounts.profiles import set_password
from tenants.models import Member, User

TRIES = 3


class Command(changepassword.Command):
    help = "Sets a person's password, logs them out everywhere and records it in the audit trail."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)  # type: ignore[arg-type]
        parser.add_argument("--organization", help="needed if the address has several logins")

    def handle(self, *args: Any, **options: Any) -> str:
        login = _find_login((options["username"] or "").lower(), options["organization"])
        for _try in range(TRIES):
            try:
                set_password(login, self._ask_for(login), actor=SYSTEM)
                return f"Password changed successfully for user '{login}'"
            except ValidationError as error:
                self.stderr.write("\n".join(error.messages))
        raise CommandError(f"The password was not changed, after {TRIES} attempts.")

    def _ask_for(self, login: User) -> str:
        password: str = self._get_pass()  # type: ignore[attr-defined]
        if password != self._get_pass("Password (again): "):  # type: ignore[attr-defined]
            raise ValidationError("The two passwords differ.")
        validate_password(password, login)
        if any(other != login for other in logins_with(login.email, password)):
            raise ValidationError("Another login with this e-mail has that password.")
        return password


def _find_login(email: str, slug: str | None) -> User:
    logins = list(User.objects.filter(email=email))
    if slug:
        with command_tenant(slug):
            logins = [login for login in logins if Member.objects.filter(user=login).exists()]
    if not logins:
        raise CommandError(f"user '{email}' does not exist")
    if len(logins) > 1:
        raise CommandError(f"{email} has several logins. Name one with --organization SLUG.")
    return logins[0]
