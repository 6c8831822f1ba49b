import django.contrib.postgres.fields
import django.core.validators
from django.db import migrations, models

import tenants.models.settings


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0002_lookups"),
    ]

    operations = [
        migrations.AddField(
            model_name="organization",
            name="chat_enabled",
            field=models.BooleanField(
                default=False,
                help_text="Lets anyone who has its address write to you, with no login.",
                verbose_name="customer chat",
            ),
        ),
        migrations.AddField(
            model_name="organization",
            name="chat_origins",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(
                    max_length=255, validators=[tenants.models.settings.validate_origin]
                ),
                blank=True,
                default=list,
                help_text="Addresses such as https://shop.example.com, separated by commas.",
                size=50,
                verbose_name="websites that may embed it",
            ),
        ),
        migrations.AddField(
            model_name="organization",
            name="inbox_auto_resolve_hours",
            field=models.IntegerField(
                default=24,
                help_text="Only conversations that the AI owns and has answered. 0 means never.",
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(8760),
                ],
                verbose_name="resolve after silence (hours)",
            ),
        ),
    ]
