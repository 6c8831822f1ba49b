from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("inbox", "0010_delivery_details"),
    ]

    operations = [
        migrations.AlterField(
            model_name="channelaccount",
            name="breakage",
            field=models.CharField(
                blank=True,
                choices=[
                    ("token", "The access token has expired or was revoked. Enter a new one."),
                    (
                        "permission",
                        "The access token lacks a permission. Grant it, or enter another token.",
                    ),
                    (
                        "no_access",
                        "The access token does not reach this number or its account. Check its permissions.",
                    ),
                    (
                        "app_secret",
                        "The app secret is wrong or was reset, so no message can come in. Enter it again.",
                    ),
                    (
                        "unreadable",
                        "The stored secrets cannot be read, because this installation’s secret key has changed. Enter them again.",
                    ),
                ],
                max_length=10,
            ),
        ),
    ]
