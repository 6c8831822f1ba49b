from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("inbox", "0012_choices"),
    ]

    operations = [
        migrations.AddField(
            model_name="conversation",
            name="left_at_choices",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
