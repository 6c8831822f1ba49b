"""The two database roles: an owner that bypasses row-level security, and the app's, bound by it."""

import sys
import time
from typing import Any

import psycopg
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
# A pooler may log in as another role than the URL names, and then switch to a third. The session
# can always switch back.
SESSION_ROLES = """
    SELECT current_user, session_user, usename FROM pg_stat_activity WHERE pid = pg_backend_pid()
"""
# After a failed login, PgBouncer refuses that role for 15 s.
NEW_ROLE_SECONDS = 20


class UnsafeRole(Exception):
    pass


def exit_unless_role_is_bound() -> None:
    try:
        with connection.cursor() as cursor:
            bound_role(cursor)
    except UnsafeRole as error:
        sys.exit(f"balcao: {error}")
    finally:
        connection.close()


def check_owner() -> None:
    if OWNER not in settings.DATABASES:
        with connection.cursor() as cursor:
            bound_role(cursor)
        raise UnsafeRole(f"DATABASE_ADMIN_URL is not set, and migrations need it. {HOW_TO_FIX}")
    with connections[OWNER].cursor() as cursor:
        cursor.execute("SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user")
        if not cursor.fetchone()[0]:
            raise UnsafeRole(f"The owner's role cannot bypass row-level security. {HOW_TO_FIX}")


def bound_role(cursor: Any) -> str:
    """The role that this session's queries run as. Raises if it could escape the policies."""
    cursor.execute(SESSION_ROLES)
    roles = cursor.fetchone()
    for role in roles:
        cursor.execute(BYPASSES, [role])
        if cursor.fetchone()[0]:
            raise UnsafeRole(
                f"Refusing to serve as the database role {role}: it bypasses row-level security, "
                f"so organizations would not be isolated. {HOW_TO_FIX}"
            )
    return str(roles[0])


def prepare_app_role() -> str:
    """The role that DATABASE_URL really leads to. If it is missing, the owner creates it."""
    deadline = 0.0
    while True:
        try:
            # Not from the pool, which would hide the reason for a refusal.
            with psycopg.connect(**connection.get_connection_params()) as session:
                return bound_role(session.cursor())
        except psycopg.OperationalError as error:
            if _create_missing_role():
                deadline = time.monotonic() + NEW_ROLE_SECONDS
            elif time.monotonic() < deadline:
                time.sleep(1)
            else:
                cause = str(error).partition("\n")[0]
                raise UnsafeRole(
                    f"DATABASE_URL does not connect ({cause}), so its role cannot be checked."
                ) from error


def _create_missing_role() -> bool:
    role, password = (settings.DATABASES["default"][key] for key in ("USER", "PASSWORD"))
    if not role:
        raise UnsafeRole(f"DATABASE_URL names no role. {HOW_TO_FIX}")
    with connections[OWNER].cursor() as cursor:
        cursor.execute("SELECT FROM pg_roles WHERE rolname = %s", [role])
        if cursor.rowcount:
            return False
        create = sql.SQL("CREATE ROLE {} LOGIN PASSWORD {}")
        try:
            cursor.execute(create.format(sql.Identifier(role), password or None).as_string())
        except ProgrammingError as error:
            raise UnsafeRole(f"The role {role} does not exist. {HOW_TO_FIX}") from error
    return True
