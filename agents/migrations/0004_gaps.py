import django.db.models.deletion
import pgvector.django.vector
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0003_cases"),
        ("inbox", "0003_search_and_timers"),
        ("retrieval", "0003_unpublishing"),
        ("tenants", "0003_chat_and_auto_resolve"),
    ]

    operations = [
        migrations.CreateModel(
            name="Gap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("checking", "Checking"),
                            ("failing", "Failing"),
                            ("closed", "Closed"),
                            ("dismissed", "Dismissed"),
                        ],
                        default="open",
                        max_length=9,
                    ),
                ),
                ("checked_at", models.DateTimeField(null=True)),
                ("closed_at", models.DateTimeField(null=True)),
            ],
            options={
                "verbose_name": "knowledge gap",
                "verbose_name_plural": "knowledge gaps",
            },
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("was_answered_wrongly", models.BooleanField(default=False)),
                ("through", models.BigIntegerField()),
                ("asked_at", models.DateTimeField()),
                ("work_due_at", models.DateTimeField(null=True)),
                ("text", models.TextField(blank=True)),
                ("embedding_model", models.CharField(blank=True, max_length=200)),
                ("vector", pgvector.django.vector.VectorField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="case",
            name="leased_until",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="run",
            name="awaits_collection",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="run",
            name="made_from",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="trial_runs",
                to="inbox.conversation",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("is_queued", True)),
                fields=["organization"],
                name="queued_cases",
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                condition=models.Q(("awaits_collection", True)),
                fields=["organization"],
                name="runs_to_collect",
            ),
        ),
        migrations.AddField(
            model_name="gap",
            name="article",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="retrieval.document",
            ),
        ),
        migrations.AddField(
            model_name="gap",
            name="case",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="agents.case",
            ),
        ),
        migrations.AddField(
            model_name="gap",
            name="organization",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                to="tenants.organization",
            ),
        ),
        migrations.AddField(
            model_name="gap",
            name="site",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tenants.site"
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="conversation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="questions",
                to="inbox.conversation",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="corrected",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="retrieval.document",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="gap",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="questions",
                to="agents.gap",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="message",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="inbox.message"
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="organization",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                to="tenants.organization",
            ),
        ),
        migrations.AddIndex(
            model_name="gap",
            index=models.Index(
                condition=models.Q(("state__in", ("checking", "failing"))),
                fields=["organization"],
                name="gaps_to_check",
            ),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                condition=models.Q(("work_due_at__isnull", False)),
                fields=["work_due_at"],
                name="questions_due",
            ),
        ),
    ]
