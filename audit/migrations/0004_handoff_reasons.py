from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("audit", "0003_handoff_index"),
        ("tenants", "0016_daily_work"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="event",
            name="handoff_events",
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("action", "conversation.handed_off")),
                fields=["organization", "created_at"],
                include=("target_id", "data"),
                name="handoff_reasons",
            ),
        ),
    ]
