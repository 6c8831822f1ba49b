from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("retrieval", "0002_sweeps"),
    ]

    operations = [
        migrations.AddField(
            model_name="document",
            name="is_published",
            field=models.BooleanField(db_default=True, default=True, verbose_name="published"),
        ),
    ]
