import contextlib
from typing import Any

from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import DatabaseError, connections, router

from config.ops.backups.database import MIGRATION_LOCK, UNFINISHED_RESTORE, restore_is_unfinished
from config.ops.backups.upgrades import pending_migrations
from tenants.postgres.functions import install_functions
from tenants.postgres.isolation import isolate_tenants
from tenants.postgres.roles import OWNER, UnsafeRole, check_owner, prepare_app_role


class ToOwner:
    """Without it, a data migration would run as the app's role and silently see no rows."""

    def db_for_read(self, model: type, **hints: Any) -> str:
        return OWNER

    db_for_write = db_for_read


class Command(migrate.Command):
    help = "Migrates as the database's owner, then applies functions, policies and grants."
    stealth_options = ("restoring",)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            check_owner()
            app_role = prepare_app_role()
        except UnsafeRole as error:
            raise CommandError(error) from error
        owner = connections[OWNER]
        if restore_is_unfinished() and not options.get("restoring"):
            raise CommandError(UNFINISHED_RESTORE)
        router.routers.insert(0, ToOwner())
        try:
            with owner.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            super().handle(*args, **{**options, "database": OWNER})
            if not pending_migrations():  # they are written for the newest tables
                install_functions(OWNER)
            isolate_tenants(app_role)
        finally:
            router.routers.pop(0)
            # Behind a pooler, the session and its lock would outlive this connection.
            with contextlib.suppress(DatabaseError), owner.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
            owner.close()
