from django.db import migrations

from tenants.postgres.functions import cross_tenant_function


class Migration(migrations.Migration):
    dependencies = [("tenants", "0004_accounts")]

    operations = [
        cross_tenant_function(
            "key_versions(wanted text)",
            ["organization_id", "id", "organization_version", "key_version"],
            """
            SELECT o.id, k.id, o.xmin::text::bigint, k.xmin::text::bigint
            FROM tenants_apikey k JOIN tenants_organization o ON o.id = k.organization_id
            WHERE k.digest = wanted AND k.revoked_at IS NULL
            """,
        ),
    ]
