"""Row-level security, same-tenant foreign keys and grants, derived from the models.

It runs after every migration, so a new table with an `organization` is protected before the
app's role may touch it, and one without is out of that role's reach until it is listed here.
"""

from django.apps import apps
from django.db import connections, transaction
from django.db.backends.utils import CursorWrapper, truncate_name
from django.db.models import ForeignKey, Model
from psycopg import sql

from tenants.postgres.base import TENANT_SETTING
from tenants.postgres.functions import OWNERS_FUNCTIONS
from tenants.postgres.roles import OWNER

READ = "SELECT"
APPEND = "SELECT, INSERT"
WRITE = "SELECT, INSERT, UPDATE, DELETE"

# The tables that belong to no organization, and what the app's role may do with each.
SHARED_TABLES = {
    # A person logs in before any organization is known, and may belong to several.
    "tenants_user": WRITE,
    "django_session": WRITE,
    "tenants_loginfailure": WRITE,
    # Stays empty: it would copy names across organizations, so the admin writes audit events.
    "django_admin_log": READ,
    # Django's own catalogues. Roles live on members, so groups go unused.
    "django_migrations": READ,
    "django_content_type": READ,
    "auth_permission": READ,
    "auth_group": READ,
    "auth_group_permissions": READ,
    # Backups are the installation's. The record of erasures holds only ids and times.
    "config_backupresult": WRITE,
    "config_erasureentry": APPEND,
    # Beat's schedule is the installation's.
    "django_celery_beat_clockedschedule": WRITE,
    "django_celery_beat_crontabschedule": WRITE,
    "django_celery_beat_intervalschedule": WRITE,
    "django_celery_beat_periodictask": WRITE,
    "django_celery_beat_periodictasks": WRITE,
    "django_celery_beat_solarschedule": WRITE,
}
APPEND_ONLY_TABLES = {"audit_event"}

CURRENT_TENANT = f"NULLIF(current_setting('{TENANT_SETTING}', true), '')::bigint"


def isolate_tenants(app_role: str) -> None:
    owner = connections[OWNER]
    existing = set(owner.introspection.table_names())
    models = [m for m in apps.get_models() if _tenant_column(m) and m._meta.db_table in existing]
    privileges = {table: granted for table, granted in SHARED_TABLES.items() if table in existing}
    with transaction.atomic(OWNER), owner.cursor() as cursor:
        for model in models:
            table = model._meta.db_table
            _add_policy(cursor, table, _tenant_column(model))
            _add_same_tenant_keys(cursor, model)
            privileges[table] = APPEND if table in APPEND_ONLY_TABLES else WRITE
        _grant(cursor, app_role, privileges)


def _tenant_column(model: type[Model]) -> str:
    if model._meta.label == "tenants.Organization":
        return "id"
    return "organization_id" if hasattr(model, "organization_id") else ""


def _add_policy(cursor: CursorWrapper, table: str, column: str) -> None:
    # Each step is skipped when done: ALTER TABLE would lock out a running instance.
    cursor.execute("SELECT FROM pg_policy WHERE polrelid = %s::regclass", [table])
    if not cursor.rowcount:
        cursor.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
        cursor.execute(f"CREATE POLICY tenant ON {table} USING ({column} = {CURRENT_TENANT})")


def _add_same_tenant_keys(cursor: CursorWrapper, model: type[Model]) -> None:
    """A plain foreign key ignores policies, so a row could point into another tenant."""
    table = model._meta.db_table
    for field in model._meta.concrete_fields:
        if not isinstance(field, ForeignKey):
            continue
        if _tenant_column(field.related_model) != "organization_id":
            continue
        parent = field.related_model._meta.db_table
        _add_constraint(cursor, parent, f"{parent}_tenant_key", "UNIQUE (organization_id, id)")
        _add_constraint(
            cursor,
            table,
            f"{table}_{field.name}_same_tenant",
            f"FOREIGN KEY (organization_id, {field.column}) "
            f"REFERENCES {parent} (organization_id, id) DEFERRABLE INITIALLY DEFERRED",
        )


def _add_constraint(cursor: CursorWrapper, table: str, name: str, definition: str) -> None:
    name = truncate_name(name, 63)
    cursor.execute(
        "SELECT FROM pg_constraint WHERE conrelid = %s::regclass AND conname = %s", [table, name]
    )
    if not cursor.rowcount:
        cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")


def _grant(cursor: CursorWrapper, app_role: str, privileges: dict[str, str]) -> None:
    role = sql.Identifier(app_role).as_string()
    for table, granted in privileges.items():
        cursor.execute(f"REVOKE ALL ON {table} FROM {role}; GRANT {granted} ON {table} TO {role}")
    cursor.execute(f"GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO {role}")
    cursor.execute(OWNERS_FUNCTIONS)
    for (function,) in cursor.fetchall():
        cursor.execute(f"GRANT EXECUTE ON FUNCTION {function} TO {role}")
