from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("audit", "0002_expiry"),
        ("tenants", "0004_accounts"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("action", "conversation.handed_off")),
                fields=["organization", "created_at"],
                name="handoff_events",
            ),
        ),
    ]
