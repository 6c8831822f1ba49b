import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("inbox", "0007_priority_index"),
        ("tenants", "0006_drop_key_lookups"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="conversation",
            name="one_unresolved_conversation",
        ),
        migrations.AddField(
            model_name="channelaccount",
            name="options",
            field=models.JSONField(db_default={}, default=dict),
        ),
        migrations.AddField(
            model_name="channelaccount",
            name="poll_cursor",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="channelaccount",
            name="poll_due_at",
            field=models.DateTimeField(
                db_default=django.db.models.functions.datetime.Now(),
                default=django.utils.timezone.now,
            ),
        ),
        migrations.AddField(
            model_name="conversation",
            name="subject",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="conversation",
            name="thread_id",
            field=models.CharField(blank=True, db_default="", default="", max_length=255),
        ),
        migrations.AlterField(
            model_name="conversation",
            name="contact",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="conversations",
                to="inbox.contact",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                fields=["contact", "site", "channel"], name="conversations_of_contact"
            ),
        ),
        migrations.AddConstraint(
            model_name="conversation",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    models.Q(("status", "resolved"), _negated=True), ("archived_at", None)
                ),
                fields=("contact", "site", "channel", "thread_id"),
                name="one_unresolved_conversation",
            ),
        ),
        migrations.RunSQL(
            "DROP FUNCTION IF EXISTS balcao_receive_usual_message", migrations.RunSQL.noop
        ),
    ]
