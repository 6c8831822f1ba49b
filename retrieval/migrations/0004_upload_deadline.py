from django.db import migrations, models
from django.db.models.functions import Now


class Migration(migrations.Migration):
    dependencies = [
        ("retrieval", "0003_unpublishing"),
    ]

    operations = [
        migrations.AddField(
            model_name="remotecopy",
            name="sent_at",
            field=models.DateTimeField(db_default=Now()),
        ),
    ]
