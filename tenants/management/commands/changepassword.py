from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management import CommandError

from audit.trail import SYSTEM
from tenants.accounts.logins import login_for_command, logins_with
from tenants.accounts.profiles import set_password
from tenants.models import User

TRIES = 3


class Command(changepassword.Command):
    help = "Sets a person's password, logs them out everywhere and records it in the audit trail."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)  # type: ignore[arg-type]
        parser.add_argument("--organization", help="needed if the address has several logins")

    def handle(self, *args: Any, **options: Any) -> str:
        login = login_for_command(options["username"] or "", options["organization"])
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
