import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.db import migrations, models

import inbox.models.channel


class Migration(migrations.Migration):
    dependencies = [
        ("inbox", "0003_search_and_timers"),
        ("tenants", "0003_chat_and_auto_resolve"),
    ]

    operations = [
        migrations.CreateModel(
            name="Arrival",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lane", models.CharField(max_length=255)),
                ("event", models.JSONField()),
                ("is_claimed", models.BooleanField(default=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="ChannelAccount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("api", "API"), ("chat", "Web chat"), ("whatsapp", "WhatsApp")],
                        max_length=20,
                    ),
                ),
                ("external_id", models.CharField(max_length=100)),
                ("parent_id", models.CharField(blank=True, max_length=100)),
                ("address", models.CharField(blank=True, max_length=100)),
                (
                    "path_key",
                    models.CharField(
                        default=inbox.models.channel.new_path_key, max_length=32, unique=True
                    ),
                ),
                ("sealed_secrets", models.TextField()),
                (
                    "breakage",
                    models.CharField(
                        blank=True,
                        choices=[
                            (
                                "token",
                                "The access token has expired or was revoked. Enter a new one.",
                            ),
                            (
                                "unreadable",
                                "The stored secrets cannot be read, because this installation’s secret key has changed. Enter them again.",
                            ),
                        ],
                        max_length=10,
                    ),
                ),
                ("templates", models.JSONField(default=list)),
                ("last_heard_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("removed_at", models.DateTimeField(null=True)),
            ],
            options={
                "verbose_name": "WhatsApp number",
                "verbose_name_plural": "WhatsApp numbers",
            },
        ),
        migrations.CreateModel(
            name="Dispatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("event", models.CharField(blank=True, max_length=30, verbose_name="event")),
                ("payload", models.JSONField(default=dict)),
                ("reference", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("external_id", models.CharField(blank=True, max_length=255)),
                ("early_receipts", models.JSONField(default=list)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Sending"),
                            ("sent", "Sent"),
                            ("delivered", "Delivered"),
                            ("read", "Read"),
                            ("failed", "Not delivered"),
                            ("unknown", "Not confirmed"),
                        ],
                        default="pending",
                        max_length=9,
                        verbose_name="status",
                    ),
                ),
                ("due_at", models.DateTimeField(null=True)),
                ("is_claimed", models.BooleanField(default=False)),
                ("attempts", models.PositiveIntegerField(default=0, verbose_name="attempts")),
                ("attempted_at", models.DateTimeField(null=True, verbose_name="last attempt")),
                ("problem", models.CharField(blank=True, max_length=20)),
                ("code", models.IntegerField(null=True)),
                ("alert_at", models.DateTimeField(null=True)),
                ("queued_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
            ],
            options={
                "verbose_name": "delivery",
                "verbose_name_plural": "deliveries",
            },
        ),
        migrations.CreateModel(
            name="Route",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recipient", models.CharField(max_length=255)),
                ("last_external_id", models.CharField(max_length=255)),
                ("last_sent_at", models.DateTimeField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.CharField(max_length=2000, verbose_name="URL")),
                (
                    "events",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("message.created", "A public message was written"),
                                (
                                    "conversation.handed_off",
                                    "A conversation was handed off to the team",
                                ),
                                ("conversation.resolved", "A conversation was resolved"),
                            ],
                            max_length=30,
                        ),
                        size=None,
                    ),
                ),
                ("sealed_secret", models.TextField()),
                (
                    "site_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), null=True, size=None
                    ),
                ),
                (
                    "classifications",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=12), size=None
                    ),
                ),
                ("is_active", models.BooleanField(default=True, verbose_name="active")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("removed_at", models.DateTimeField(null=True)),
            ],
            options={
                "verbose_name": "webhook",
                "verbose_name_plural": "webhooks",
            },
        ),
        migrations.AlterModelOptions(
            name="identity",
            options={"ordering": ["channel", "id"]},
        ),
        migrations.AddField(
            model_name="contact",
            name="phone_ending",
            field=models.GeneratedField(
                db_persist=True,
                expression=django.db.models.functions.text.Right(
                    models.Func(
                        models.F("phone"),
                        models.Value("\\D"),
                        models.Value(""),
                        models.Value("g"),
                        function="regexp_replace",
                    ),
                    8,
                ),
                output_field=models.TextField(),
            ),
        ),
        migrations.AddIndex(
            model_name="contact",
            index=models.Index(
                fields=["organization", "phone_ending"], name="inbox_conta_organiz_0af99f_idx"
            ),
        ),
        migrations.AddField(
            model_name="arrival",
            name="message",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="arrivals",
                to="inbox.message",
            ),
        ),
        migrations.AddField(
            model_name="arrival",
            name="organization",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                to="tenants.organization",
            ),
        ),
        migrations.AddField(
            model_name="channelaccount",
            name="organization",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                to="tenants.organization",
            ),
        ),
        migrations.AddField(
            model_name="channelaccount",
            name="site",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, to="tenants.site", verbose_name="site"
            ),
        ),
        migrations.AddField(
            model_name="arrival",
            name="account",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="inbox.channelaccount",
            ),
        ),
        migrations.AddField(
            model_name="dispatch",
            name="account",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="inbox.channelaccount",
            ),
        ),
        migrations.AddField(
            model_name="dispatch",
            name="conversation",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="dispatches",
                to="inbox.conversation",
            ),
        ),
        migrations.AddField(
            model_name="dispatch",
            name="message",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="dispatches",
                to="inbox.message",
            ),
        ),
        migrations.AddField(
            model_name="dispatch",
            name="organization",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                to="tenants.organization",
            ),
        ),
        migrations.AddField(
            model_name="route",
            name="account",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="inbox.channelaccount",
            ),
        ),
        migrations.AddField(
            model_name="route",
            name="conversation",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="route",
                to="inbox.conversation",
            ),
        ),
        migrations.AddField(
            model_name="route",
            name="organization",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                to="tenants.organization",
            ),
        ),
        migrations.AddField(
            model_name="webhook",
            name="organization",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                to="tenants.organization",
            ),
        ),
        migrations.AddField(
            model_name="dispatch",
            name="webhook",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="dispatches",
                to="inbox.webhook",
            ),
        ),
        migrations.AddConstraint(
            model_name="channelaccount",
            constraint=models.UniqueConstraint(
                models.F("organization"),
                models.F("kind"),
                models.F("external_id"),
                name="one_account_per_id",
            ),
        ),
        migrations.AddIndex(
            model_name="arrival",
            index=models.Index(fields=["account", "id"], name="inbox_arriv_account_a2ff98_idx"),
        ),
        migrations.AddIndex(
            model_name="arrival",
            index=models.Index(
                condition=models.Q(("message", None)),
                fields=["account", "lane", "id"],
                name="arrival_lanes",
            ),
        ),
        migrations.AddIndex(
            model_name="dispatch",
            index=models.Index(
                fields=["conversation", "id"], name="inbox_dispa_convers_ccb178_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="dispatch",
            index=models.Index(fields=["webhook", "id"], name="inbox_dispa_webhook_eb63b9_idx"),
        ),
        migrations.AddIndex(
            model_name="dispatch",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)),
                fields=["webhook", "account", "due_at"],
                name="dispatches_due",
            ),
        ),
        migrations.AddIndex(
            model_name="dispatch",
            index=models.Index(
                condition=models.Q(("external_id", ""), _negated=True),
                fields=["organization", "external_id"],
                name="dispatches_by_external_id",
            ),
        ),
        migrations.AddIndex(
            model_name="dispatch",
            index=models.Index(
                condition=models.Q(("alert_at__isnull", False)),
                fields=["alert_at"],
                name="dispatches_in_doubt",
            ),
        ),
        migrations.AddConstraint(
            model_name="dispatch",
            constraint=models.CheckConstraint(
                condition=models.Q(("webhook", None), ("account", None), _connector="XOR"),
                name="one_destination",
            ),
        ),
    ]
