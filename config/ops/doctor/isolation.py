"""Whether the database still keeps organizations apart."""

from django.apps import apps
from django.conf import settings
from django.db import connection

from config.ops.doctor.database import column
from config.ops.doctor.findings import Findings, ok, problem, some, warning
from tenants.models import Organization
from tenants.postgres.base import TENANT_SETTING
from tenants.postgres.roles import OWNER, UnsafeRole, bound_role, check_owner

WITH_POLICY = "SELECT polrelid::regclass::text FROM pg_policy"
# Policies add up, so a second one widens the first.
ODD_POLICIES = """
    SELECT format('DROP POLICY %%I ON %%I;', policyname, tablename) FROM pg_policies
    WHERE tablename = ANY(%s) AND permissive = 'PERMISSIVE'
      AND (policyname <> 'tenant' OR strpos(coalesce(qual, ''), %s) = 0 OR with_check IS NOT NULL)
"""
UNENFORCED = """
    SELECT format('ALTER TABLE %%I ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;', relname)
    FROM pg_class WHERE relname = ANY(%s) AND NOT (relrowsecurity AND relforcerowsecurity)
"""
UNGRANTED = """
    SELECT name FROM unnest(%s::text[]) name
    WHERE NOT (has_table_privilege(name, 'SELECT') AND has_table_privilege(name, 'INSERT'))
    UNION ALL SELECT proname::text FROM pg_proc
    WHERE prosecdef AND starts_with(proname, 'balcao_')
      AND NOT has_function_privilege(oid, 'EXECUTE')
"""
OPEN_FUNCTIONS = """
    SELECT format('REVOKE ALL ON FUNCTION %I FROM PUBLIC;', proname) FROM pg_proc
    WHERE prosecdef AND starts_with(proname, 'balcao_')
      AND has_function_privilege('public', oid, 'EXECUTE')
"""


def roles() -> Findings:
    try:
        with connection.cursor() as cursor:
            role = bound_role(cursor)
        if OWNER in settings.DATABASES:
            check_owner()
            yield ok("roles", f"Row-level security binds {role}")
        else:
            how = "Set it to migrate or back up here."
            yield warning("roles", f"DATABASE_ADMIN_URL is not set. {how}")
    except UnsafeRole as error:
        yield problem("roles", str(error))


def policies() -> Findings:
    tables = [
        model._meta.db_table
        for model in apps.get_models()
        if not model._meta.proxy and (model is Organization or hasattr(model, "organization_id"))
    ]
    repairs = [
        *column(ODD_POLICIES, tables, TENANT_SETTING),
        *column(UNENFORCED, tables),
        *column(OPEN_FUNCTIONS),
    ]
    lacking = sorted(set(tables).difference(column(WITH_POLICY)).union(column(UNGRANTED, tables)))
    if repairs:
        how = f"Run this as the owner, then `balcao migrate`: {' '.join(repairs)}"
        yield problem("policies", f"Isolation has been weakened. {how}")
    if lacking:
        how = "Run `balcao migrate`."
        yield problem("policies", f"A policy or a grant is missing on {some(lacking)}. {how}")
    if not (repairs or lacking):
        yield ok("policies", f"Forced on all {len(tables)} tables of organizations")
