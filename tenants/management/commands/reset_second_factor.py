from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from audit.trail import SYSTEM
from tenants.accounts import factors
from tenants.accounts.logins import login_for_command
from tenants.errors import Refused


class Command(BaseCommand):
    help = "Removes a person's lost second factor, and records it in the audit trail."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--organization", help="needed if the address has several logins")

    def handle(self, *args: Any, **options: Any) -> str:
        login = login_for_command(options["email"], options["organization"])
        try:
            factors.reset(login, actor=SYSTEM)
        except Refused as error:
            raise CommandError(error.message) from error
        return f"{login.email} can now log in with their password, and set up a new second factor."
