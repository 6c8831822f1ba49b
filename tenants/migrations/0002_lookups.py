from django.db import migrations

from tenants.postgres.functions import cross_tenant_function


class Migration(migrations.Migration):
    dependencies = [("tenants", "0001_initial")]

    operations = [
        cross_tenant_function(
            "key_by_digest(wanted text)",
            ["organization_id", "id"],
            "SELECT organization_id, id FROM tenants_apikey WHERE digest = wanted AND revoked_at IS NULL",
        ),
        cross_tenant_function(
            "members_of_user(wanted bigint)",
            ["organization_id", "id"],
            """
            SELECT m.organization_id, m.id FROM tenants_member m JOIN tenants_user u ON u.id = m.user_id
            WHERE u.id = wanted AND u.is_active AND m.is_active ORDER BY m.id
            """,
        ),
        cross_tenant_function(
            "organization_by_slug(wanted text)",
            ["id"],
            "SELECT id FROM tenants_organization WHERE slug = wanted",
        ),
        cross_tenant_function(
            "organizations()", ["id"], "SELECT id FROM tenants_organization ORDER BY id"
        ),
    ]
