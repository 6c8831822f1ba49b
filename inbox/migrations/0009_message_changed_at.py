from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("inbox", "0008_threads_and_polling"),
    ]

    operations = [
        migrations.AddField(
            model_name="message",
            name="changed_at",
            field=models.DateTimeField(null=True),
        ),
    ]
