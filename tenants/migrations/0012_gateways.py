from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0011_confirmed_addresses"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="member",
            name="members_are_staff",
        ),
        migrations.AlterField(
            model_name="apikey",
            name="role",
            field=models.CharField(
                choices=[
                    ("gateway", "WhatsApp gateway"),
                    ("client", "Client"),
                    ("operator", "Operator"),
                    ("admin", "Admin"),
                ],
                max_length=8,
                verbose_name="role",
            ),
        ),
        migrations.AlterField(
            model_name="invitation",
            name="role",
            field=models.CharField(
                choices=[
                    ("gateway", "WhatsApp gateway"),
                    ("client", "Client"),
                    ("operator", "Operator"),
                    ("admin", "Admin"),
                ],
                max_length=8,
                verbose_name="role",
            ),
        ),
        migrations.AlterField(
            model_name="member",
            name="role",
            field=models.CharField(
                choices=[
                    ("gateway", "WhatsApp gateway"),
                    ("client", "Client"),
                    ("operator", "Operator"),
                    ("admin", "Admin"),
                ],
                max_length=8,
                verbose_name="role",
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.CheckConstraint(
                condition=models.Q(("role__in", ["operator", "admin"])), name="members_are_staff"
            ),
        ),
    ]
