"""The database backend of the app's role: it names the current tenant in every statement."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.db import NotSupportedError
from django.db.backends.postgresql import base
from psycopg.pq import TransactionStatus

from tenants.postgres.pool import live_connection
from tenants.scope import current_organization_id

TENANT_SETTING = "balcao.organization_id"


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(_run_as_tenant)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        return live_connection(partial(super().get_new_connection, conn_params), self.pool)


def _run_as_tenant(
    execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]
) -> Any:
    """The settings travel with the statement and share its transaction, which they die with.

    So they cost no round trip, and a pooled connection has nothing to carry to its next user.
    """
    if many:
        raise NotSupportedError("executemany cannot name the tenant; use bulk_create or unnest.")
    if context["connection"].connection.info.transaction_status == TransactionStatus.INERROR:
        return execute(sql, params, many, context)  # only a rollback can run now
    prefixes = [f"SET LOCAL {TENANT_SETTING} = '{current_organization_id() or ''}'"]
    # Not an option of the connection, because PgBouncer and Neon refuse those.
    if lock_timeout := context["connection"].settings_dict.get("LOCK_TIMEOUT"):
        prefixes.append(f"SET LOCAL lock_timeout = '{lock_timeout}'")
    result = execute("; ".join([*prefixes, sql]), params, many, context)
    for _ in prefixes:
        context["cursor"].nextset()
    return result
