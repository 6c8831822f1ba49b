from django.conf import settings
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from config.ops.backups import archive, database
from config.ops.backups.errors import failing_in_one_line
from config.ops.backups.saving import back_up
from config.ops.launcher import backup_expiry
from tenants.postgres.roles import OWNER


def pending_migrations(alias: str = OWNER) -> list[str]:
    executor = MigrationExecutor(connections[alias])
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return [str(migration) for migration, _backwards in plan]


def back_up_before_migrating() -> None:
    if not database.holds_data() or database.restore_is_unfinished() or not pending_migrations():
        return
    with failing_in_one_line("nothing was migrated, because the backup before it failed"):
        name = f"{backup_expiry.PREFIX}{timezone.now():%Y%m%d-%H%M%S}{archive.suffix()}"
        file = settings.HOME.private_folder(backup_expiry.FOLDER) / name
        print(f"Backing up before the upgrade, to {file} (kept {backup_expiry.KEPT_FOR.days} days)")
        back_up(file)
