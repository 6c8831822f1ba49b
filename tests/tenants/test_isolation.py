import pytest
from django.apps import apps
from django.db import IntegrityError, ProgrammingError, connection, connections, transaction

from audit.models import Event
from inbox.models import Conversation, Message
from tenants.models import Organization, Site
from tenants.postgres.isolation import SHARED_TABLES
from tests.api import RETURNS

UNPROTECTED = """
    SELECT relname FROM pg_class
    WHERE relkind IN ('r', 'p', 'v', 'm') AND relnamespace = 'public'::regnamespace
      AND NOT (relrowsecurity AND relforcerowsecurity
               AND EXISTS (SELECT FROM pg_policy WHERE polrelid = pg_class.oid))
"""


def rows(sql, alias="default"):
    with connections[alias].cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall()


def test_every_table_has_a_forced_policy_or_is_on_the_allow_list(database):
    assert {name for (name,) in rows(UNPROTECTED)} == set(SHARED_TABLES)


def test_the_walk_notices_a_new_table_and_the_app_cannot_read_it(database):
    with connections["owner"].cursor() as owner:
        owner.execute("CREATE TABLE forgotten (id int)")
        try:
            assert ("forgotten",) in rows(UNPROTECTED)
            with pytest.raises(ProgrammingError, match="permission denied"):
                rows("SELECT * FROM forgotten")
        finally:
            owner.execute("DROP TABLE forgotten")


def test_the_apps_role_owns_nothing_and_bypasses_nothing(database):
    role = "SELECT rolsuper, rolbypassrls FROM pg_roles WHERE rolname = current_user"
    assert rows(role) == [(False, False)]
    assert rows("SELECT relname FROM pg_class WHERE relowner = current_user::regrole") == []


def test_each_table_shows_a_tenant_its_own_rows_and_outsiders_none(acme, rival):
    for tenant in (acme, rival):
        tenant.learn(*RETURNS)
        tenant.ask("como faço para trocar um produto?")
    tables = [m._meta.db_table for m in apps.get_models() if hasattr(m, "organization_id")]
    filled = 0
    for table in tables:
        owners = f"SELECT DISTINCT organization_id FROM {table}"
        assert rows(owners) == [], table
        if rows(owners, "owner"):
            filled += 1
            with acme.scope():
                assert rows(owners) == [(acme.organization.pk,)], table
    assert filled >= 15


def test_leaving_a_scope_takes_effect_inside_a_transaction(acme, rival):
    with transaction.atomic():
        with acme.scope():
            assert Organization.objects.get().slug == "acme"
            with rival.scope():
                assert Organization.objects.get().slug == "rival"
            assert Organization.objects.get().slug == "acme"
        assert not Organization.objects.exists()


def test_a_pooled_connection_keeps_no_tenant(acme):
    with acme.scope():
        assert Site.objects.exists()
    unwrapped = connection.connection
    assert unwrapped.execute("SELECT count(*) FROM tenants_site").fetchone() == (0,)


def test_a_row_cannot_be_written_into_another_tenant(acme, rival):
    with acme.scope(), pytest.raises(ProgrammingError, match="row-level security"):
        Site.objects.create(organization=rival.organization, slug="planted")


def test_a_row_cannot_point_into_another_tenant(acme, rival):
    theirs, ours = rival.say("oi"), acme.say("oi")
    with acme.scope(), pytest.raises(IntegrityError, match="same_tenant"):
        Message.objects.filter(conversation_id=ours).update(conversation_id=theirs)


def test_functions_that_cross_tenants_return_only_ids_versions_and_times(database):
    functions = rows(
        "SELECT pg_get_function_result(oid), proconfig, has_function_privilege('public', oid, "
        "'EXECUTE') FROM pg_proc WHERE prosecdef AND pronamespace = 'public'::regnamespace"
    )
    assert functions
    for result, config, is_public in functions:
        for column in result.rstrip(")").split(","):
            assert column.endswith(("id bigint", "_version bigint", "_at_ms bigint")), result
        assert config[0].startswith("search_path=")
        assert not is_public


@pytest.mark.parametrize(
    "statement", ["DELETE FROM audit_event", "UPDATE audit_event SET data='1'"]
)
def test_the_app_cannot_rewrite_the_audit_trail(acme, statement):
    with acme.scope(), pytest.raises(ProgrammingError, match="permission denied"):
        rows(statement)


def test_actions_leave_events_with_ids_and_no_words(acme):
    acme.configure(inbox_debounce_ms=5000)
    acme.configure(inbox_debounce_ms=0)
    id = acme.ask("zebra-secreta me passa pra uma pessoa", {"external_id": "x", "name": "Zuleica"})
    acme.post(f"conversations/{id}/messages", text="zebra-secreta, estou aqui")
    acme.post(f"conversations/{id}/hand-back")
    acme.post(f"conversations/{id}/resolve")
    with acme.scope():
        events = list(Event.objects.order_by("id").values())
        assert Conversation.objects.get().status == "resolved"
    assert [event["action"] for event in events][-7:] == [
        "settings.changed",
        "message.received",
        "conversation.handed_off",
        "conversation.taken_over",
        "message.replied",
        "conversation.handed_back",
        "conversation.resolved",
    ]
    assert events[-7]["data"]["changes"] == {"inbox_debounce_ms": {"old": 5000, "new": 0}}
    assert events[-1]["actor_kind"] == "key" and events[-1]["request_id"]
    assert "zebra" not in str(events) and "Zuleica" not in str(events)
