from django.db import migrations, models

FILL_FROM_MESSAGES = """
UPDATE inbox_conversation c SET
    team_took_part = c.owner = 'human' OR c.has_draft OR c.handed_off_at IS NOT NULL OR EXISTS (
        SELECT FROM inbox_message m WHERE m.conversation_id = c.id AND (
            m.activity IN ('took_over', 'ai_off', 'assigned')
            OR m.author IN ('ai', 'operator') AND NOT m.private AND m.member_id IS NOT NULL
        )
    ),
    (first_responder, first_response_ms) = (
        SELECT COALESCE(response.author, ''),
            extract(epoch FROM response.created_at - asked.created_at) * 1000
        FROM (SELECT) always
        LEFT JOIN LATERAL (
            SELECT id, created_at FROM inbox_message
            WHERE conversation_id = c.id AND author = 'customer' AND NOT is_history ORDER BY id LIMIT 1
        ) asked ON true
        LEFT JOIN LATERAL (
            SELECT author, created_at FROM inbox_message
            WHERE conversation_id = c.id AND id > asked.id AND author IN ('ai', 'operator') AND NOT private
            ORDER BY id LIMIT 1
        ) response ON true
    );
SET CONSTRAINTS ALL IMMEDIATE
"""


class Migration(migrations.Migration):
    dependencies = [
        ("inbox", "0005_outbox_sweep"),
        ("tenants", "0004_accounts"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="contact",
            options={"verbose_name": "contact", "verbose_name_plural": "contacts"},
        ),
        migrations.AddField(
            model_name="conversation",
            name="first_responder",
            field=models.CharField(blank=True, max_length=8),
        ),
        migrations.AddField(
            model_name="conversation",
            name="first_response_ms",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="conversation",
            name="restored_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="conversation",
            name="team_took_part",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                fields=["organization", "created_at"], name="inbox_conve_organiz_8b617b_idx"
            ),
        ),
        migrations.RunSQL([FILL_FROM_MESSAGES], migrations.RunSQL.noop),
    ]
