from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.db import transaction

from audit.trail import SYSTEM
from tenants.accounts.profiles import note_new_password
from tenants.models import User


class Command(changepassword.Command):
    help = "Sets a person's password, logs them out everywhere and records it in the audit trail."

    @transaction.atomic
    def handle(self, *args: Any, **options: Any) -> str:
        email = (options["username"] or "").lower()
        outcome = super().handle(*args, **{**options, "username": email})
        note_new_password(User.objects.get(email=email), actor=SYSTEM)
        return str(outcome)
