import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("retrieval", "0005_waiting_audience"),
        ("tenants", "0009_offer_choices"),
    ]

    operations = [
        migrations.AddField(
            model_name="document",
            name="questions",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(),
                blank=True,
                db_default=[],
                default=list,
                size=None,
                verbose_name="Other ways of asking",
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                condition=models.Q(("questions", []), _negated=True),
                fields=["organization"],
                name="documents_with_questions",
            ),
        ),
    ]
