import json
import secrets
from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import transaction

from audit.trail import SYSTEM
from tenants.access import command_tenant
from tenants.accounts.team import lock_team
from tenants.actions import add_member
from tenants.models import Classification, Member, Role, Site, User


class Command(BaseCommand):
    help = "Adds a member to an organization, with a new login and a random password."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        roles = [Role.OPERATOR.value, Role.ADMIN.value]
        parser.add_argument("slug", help="the organization's short name")
        parser.add_argument("email", type=str.lower, help="their login")
        parser.add_argument("--role", choices=roles, default=Role.OPERATOR.value)
        parser.add_argument("--name", default="", help="the name that colleagues see")
        parser.add_argument(
            "--site", action="append", help="limits them to this site, and may be repeated"
        )
        parser.add_argument("--json", action="store_true", help="print the credentials as JSON")

    def handle(self, *args: Any, slug: str, email: str, role: str, **options: Any) -> None:
        password = secrets.token_urlsafe(15)
        try:
            for name, value in {"email": email, "name": options["name"]}.items():
                field: Any = User._meta.get_field(name)
                if value or name == "email":
                    field.clean(value, None)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        with command_tenant(slug) as organization, transaction.atomic():
            lock_team(organization.pk)
            if Member.objects.filter(organization=organization, user__email=email).exists():
                raise CommandError(f"{email} is already a member of {slug}.")
            member = add_member(
                organization,
                User.objects.create_user(email, password, name=options["name"]),
                role=Role(role),
                classifications=Classification.values
                if role == Role.ADMIN
                else [Classification.PUBLIC.value],
                site_ids=_site_ids(options["site"]),
                actor=SYSTEM,
            )
        if options["json"]:
            self.stdout.write(json.dumps({"id": member.pk, "password": password}))
        else:
            self.stdout.write(f"Added {email}. Their password is not shown again: {password}")


def _site_ids(slugs: list[str] | None) -> list[int] | None:
    if slugs is None:
        return None
    known = dict(Site.objects.filter(slug__in=slugs).values_list("slug", "id"))
    for slug in set(slugs) - set(known):
        raise CommandError(f"There is no site '{slug}'.")
    return sorted(known.values())
