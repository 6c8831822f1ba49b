import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0002_sweep"),
        ("inbox", "0001_initial"),
        ("retrieval", "0002_sweeps"),
        ("tenants", "0002_lookups"),
    ]

    operations = [
        migrations.CreateModel(
            name="Case",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "transcript",
                    models.TextField(
                        help_text="One message a line. Start the agent's lines with >, and end on the customer.",
                        max_length=50000,
                        verbose_name="conversation so far",
                    ),
                ),
                ("expects_citation", models.BooleanField(default=False, editable=False)),
                (
                    "expects_text",
                    models.CharField(
                        blank=True,
                        help_text="Case and spacing are ignored.",
                        max_length=500,
                        verbose_name="should say",
                    ),
                ),
                (
                    "expects_handoff",
                    models.BooleanField(default=False, verbose_name="should hand off"),
                ),
                ("is_queued", models.BooleanField(default=False, editable=False)),
                ("passed", models.BooleanField(editable=False, null=True)),
                ("passed_before", models.BooleanField(editable=False, null=True)),
                (
                    "verdict",
                    models.TextField(blank=True, editable=False, verbose_name="what happened"),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="inbox.conversation",
                    ),
                ),
                (
                    "expects_document",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="retrieval.document",
                        verbose_name="should cite",
                    ),
                ),
                (
                    "last_run",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="agents.run",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="tenants.organization",
                    ),
                ),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        to="tenants.site",
                        verbose_name="site",
                    ),
                ),
            ],
            options={
                "verbose_name": "test case",
                "verbose_name_plural": "test cases",
            },
        ),
    ]
