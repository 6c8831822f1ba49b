"""The two database roles: an owner that bypasses row-level security, and the app's, bound by it."""

import sys

from django.conf import settings
from django.db import ProgrammingError, connection, connections
from psycopg import sql

OWNER = "owner"

HOW_TO_FIX = (
    "Give DATABASE_ADMIN_URL the owner (a superuser, or a role with BYPASSRLS) and DATABASE_URL "
    "another role, made with: CREATE ROLE balcao_app LOGIN PASSWORD '...'. "
    "Then run `balcao migrate`, which grants it what it needs."
)

# A member of a bypassing role can become it with SET ROLE.
BYPASSES = """
    SELECT EXISTS (
        SELECT FROM pg_roles
        WHERE (rolsuper OR rolbypassrls) AND pg_has_role(%s, oid, 'MEMBER')
    )
"""


class UnsafeRole(Exception):
    pass


def exit_unless_role_is_bound() -> None:
    try:
        _check_bound("default", _app_role())
    except UnsafeRole as error:
        sys.exit(f"balcao: {error}")
    finally:
        connection.close()


def check_owner() -> None:
    if OWNER not in settings.DATABASES:
        _check_bound("default", _app_role())
        raise UnsafeRole(f"DATABASE_ADMIN_URL is not set, and migrations need it. {HOW_TO_FIX}")
    with connections[OWNER].cursor() as cursor:
        cursor.execute("SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user")
        if not cursor.fetchone()[0]:
            raise UnsafeRole(f"The owner's role cannot bypass row-level security. {HOW_TO_FIX}")


def prepare_app_role() -> None:
    """Creates the role that DATABASE_URL names, if it is missing and the owner may."""
    role, password = _app_role(), settings.DATABASES["default"]["PASSWORD"]
    with connections[OWNER].cursor() as cursor:
        cursor.execute("SELECT FROM pg_roles WHERE rolname = %s", [role])
        if not cursor.rowcount:
            create = sql.SQL("CREATE ROLE {} LOGIN PASSWORD {}")
            try:
                cursor.execute(create.format(sql.Identifier(role), password or None).as_string())
            except ProgrammingError as error:
                raise UnsafeRole(f"The role {role} does not exist. {HOW_TO_FIX}") from error
    _check_bound(OWNER, role)


def _app_role() -> str:
    if role := settings.DATABASES["default"]["USER"]:
        return str(role)
    raise UnsafeRole(f"DATABASE_URL names no role. {HOW_TO_FIX}")


def _check_bound(alias: str, role: str) -> None:
    with connections[alias].cursor() as cursor:
        cursor.execute(BYPASSES, [role])
        if cursor.fetchone()[0]:
            raise UnsafeRole(
                f"Refusing to serve as the database role {role}: it bypasses row-level security, "
                f"so organizations would not be isolated. {HOW_TO_FIX}"
            )
