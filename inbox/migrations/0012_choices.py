from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("inbox", "0011_no_access"),
    ]

    operations = [
        migrations.AddField(
            model_name="draft",
            name="choices",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddField(
            model_name="message",
            name="choices",
            field=models.JSONField(db_default=[], default=list),
        ),
    ]
