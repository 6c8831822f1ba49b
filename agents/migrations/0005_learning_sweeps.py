from django.db import migrations

from tenants.postgres.functions import cross_tenant_function

COLLECT_EARLIER_HANDOFFS = """
    UPDATE agents_run SET awaits_collection = true
    WHERE conversation_id IS NOT NULL AND id IN (
        SELECT (data->>'run_id')::bigint FROM audit_event
        WHERE action = 'conversation.handed_off' AND data->>'reason' = 'NO_ANSWER'
    )
"""
LINK_EARLIER_RUNS = """
    UPDATE agents_run run SET made_from_id = test.conversation_id
    FROM agents_case test WHERE test.last_run_id = run.id
"""


class Migration(migrations.Migration):
    dependencies = [("agents", "0004_gaps"), ("audit", "0001_initial")]

    operations = [
        cross_tenant_function(
            "due_learning(moment timestamptz)",
            ["organization_id"],
            """
            SELECT organization_id FROM agents_run WHERE awaits_collection
            UNION SELECT organization_id FROM agents_question WHERE work_due_at <= moment
            UNION SELECT gap.organization_id FROM agents_gap gap
            LEFT JOIN retrieval_document article ON article.id = gap.article_id
            WHERE gap.state = 'checking'
               OR gap.state = 'failing' AND gap.checked_at < article.updated_at
            """,
        ),
        cross_tenant_function(
            "stalled_cases(moment timestamptz)",
            ["organization_id"],
            """
            SELECT organization_id FROM agents_case WHERE is_queued GROUP BY organization_id
            HAVING coalesce(max(leased_until) < moment, true)
            """,
        ),
        migrations.RunSQL(COLLECT_EARLIER_HANDOFFS, migrations.RunSQL.noop),
        migrations.RunSQL(LINK_EARLIER_RUNS, migrations.RunSQL.noop),
    ]
