from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0008_logins_share_addresses"),
    ]

    operations = [
        migrations.AddField(
            model_name="organization",
            name="agent_offer_choices",
            field=models.BooleanField(
                db_default=True,
                default=True,
                help_text="The local model lists up to three subjects. Without this, it calls a person.",
                verbose_name="offer choices when unsure",
            ),
        ),
    ]
