from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("retrieval", "0006_questions"),
    ]

    operations = [
        migrations.AddField(
            model_name="revision",
            name="edited_text",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
    ]
