import json
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from tenants.accounts.onboarding import onboard
from tenants.errors import Refused


class Command(BaseCommand):
    help = "Makes an organization with a site `default`, an admin user and an admin API key."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="short name: lower-case letters, digits and hyphens")
        parser.add_argument("--name", default="", help="the name that people see")
        parser.add_argument("--email", default="", help="the admin's login")
        parser.add_argument(
            "--language", type=str.lower, choices=dict(settings.LANGUAGES), default="pt-br"
        )
        parser.add_argument("--json", action="store_true", help="print the credentials as JSON")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        try:
            made = onboard(slug, **{key: options[key] for key in ("name", "email", "language")})
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except Refused as error:
            raise CommandError(error.message) from error
        credentials = {
            "api_key": made.api_key,
            "admin_email": made.admin.email,
            "admin_password": made.password,
        }
        if options["json"]:
            self.stdout.write(json.dumps(credentials))
            return
        self.stdout.write(f"Created {slug}. Keep these: they are not shown again.")
        for name, value in credentials.items():
            self.stdout.write(f"  {name:<15} {value}")
