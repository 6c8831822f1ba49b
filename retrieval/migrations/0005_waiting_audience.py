from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("retrieval", "0004_upload_deadline"),
    ]

    operations = [
        migrations.AddField(
            model_name="revision",
            name="audience",
            field=models.JSONField(db_default={}, default=dict),
        ),
    ]
