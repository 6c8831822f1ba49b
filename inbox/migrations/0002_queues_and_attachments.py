import django.contrib.postgres.fields
import django.core.serializers.json
import django.db.models.deletion
import django.db.models.functions.text
from django.db import migrations, models

import inbox.models.attachment


class Migration(migrations.Migration):
    dependencies = [
        ("inbox", "0001_initial"),
        ("tenants", "0003_chat_and_auto_resolve"),
    ]

    operations = [
        migrations.CreateModel(
            name="ReadMark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("through", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="SavedReply",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "shortcut",
                    models.SlugField(
                        allow_unicode=True,
                        db_index=False,
                        help_text="Operators type / and then this word.",
                        max_length=40,
                        verbose_name="shortcut",
                    ),
                ),
                (
                    "text",
                    models.TextField(
                        help_text="{name} becomes the customer's name, and {first_name} its first word.",
                        max_length=16000,
                        verbose_name="text",
                    ),
                ),
            ],
            options={
                "verbose_name": "saved reply",
                "verbose_name_plural": "saved replies",
                "ordering": [django.db.models.functions.text.Lower("shortcut")],
            },
        ),
        migrations.AlterModelOptions(
            name="conversation",
            options={"verbose_name": "conversation", "verbose_name_plural": "conversations"},
        ),
        migrations.AddField(
            model_name="contact",
            name="blocked_site_ids",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="contact",
            name="is_blocked_everywhere",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="conversation",
            name="legal_hold",
            field=models.BooleanField(default=False, verbose_name="legal hold"),
        ),
        migrations.AddField(
            model_name="conversation",
            name="rated_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="conversation",
            name="rating",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="conversation",
            name="rating_comment",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="conversation",
            name="reply_window_ends_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="conversation",
            name="snoozed_until",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="message",
            name="delivery",
            field=models.CharField(
                blank=True,
                choices=[
                    ("pending", "Sending"),
                    ("sent", "Sent"),
                    ("delivered", "Delivered"),
                    ("read", "Read"),
                    ("failed", "Not delivered"),
                    ("unknown", "Not confirmed"),
                ],
                max_length=9,
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="particulars",
            field=models.JSONField(
                encoder=django.core.serializers.json.DjangoJSONEncoder, null=True
            ),
        ),
        migrations.AlterField(
            model_name="conversation",
            name="channel",
            field=models.CharField(
                choices=[("api", "API"), ("chat", "Web chat"), ("whatsapp", "WhatsApp")],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="identity",
            name="channel",
            field=models.CharField(
                choices=[("api", "API"), ("chat", "Web chat"), ("whatsapp", "WhatsApp")],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="message",
            name="activity",
            field=models.CharField(
                blank=True,
                choices=[
                    ("handed_off", "Handed off to the team"),
                    ("ai_gave_up", "The AI failed"),
                    ("took_over", "Taken over"),
                    ("handed_back", "Handed back to the AI"),
                    ("ai_off", "Sent to the team, because the AI is off"),
                    ("resolved", "Marked as resolved"),
                    ("reopened", "Reopened"),
                    ("snoozed", "Set aside until the customer writes"),
                    ("snoozed_until", "Snoozed"),
                    ("snooze_ended", "The snooze ended"),
                    ("auto_resolved", "Resolved after the customer fell silent"),
                    ("assigned", "Assigned"),
                    ("unassigned", "Returned to the team"),
                    ("blocked", "Contact blocked"),
                    ("unblocked", "Contact unblocked"),
                    ("rated", "Rated by the customer"),
                    ("left_contact", "The customer left an e-mail or a phone number"),
                    ("marked_wrong", "An answer was marked as wrong"),
                    ("undelivered", "A message did not reach the customer"),
                    ("unconfirmed", "Nobody knows yet whether a message reached the customer"),
                    ("arrived_late", "Sent to the team, because a message arrived over a day late"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.FileField(upload_to=inbox.models.attachment.stored_name)),
                ("name", models.CharField(max_length=255)),
                ("content_type", models.CharField(max_length=100)),
                ("size", models.PositiveIntegerField()),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="inbox.message",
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
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=40, verbose_name="name")),
                (
                    "colour",
                    models.CharField(
                        choices=[
                            ("grey", "Grey"),
                            ("red", "Red"),
                            ("orange", "Orange"),
                            ("green", "Green"),
                            ("blue", "Blue"),
                            ("purple", "Purple"),
                        ],
                        default="grey",
                        max_length=6,
                        verbose_name="colour",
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
            ],
            options={
                "verbose_name": "label",
                "verbose_name_plural": "labels",
                "ordering": [django.db.models.functions.text.Lower("name")],
            },
        ),
        migrations.CreateModel(
            name="Labelling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="inbox.conversation",
                    ),
                ),
                (
                    "label",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="inbox.label"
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
            ],
        ),
        migrations.AddField(
            model_name="conversation",
            name="labels",
            field=models.ManyToManyField(
                related_name="conversations", through="inbox.Labelling", to="inbox.label"
            ),
        ),
        migrations.AddField(
            model_name="conversation",
            name="priority_rank",
            field=models.GeneratedField(
                db_persist=True,
                expression=models.Case(
                    models.When(priority="urgent", then=0),
                    models.When(priority="high", then=1),
                    models.When(priority="normal", then=2),
                    models.When(priority="low", then=3),
                ),
                output_field=models.IntegerField(),
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("snoozed_until__isnull", False)),
                fields=["snoozed_until"],
                name="snoozes",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("archived_at", None)),
                fields=["organization", "status", "last_message_at", "id"],
                include=("site",),
                name="list_by_status",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(
                    ("status", "open"),
                    models.Q(
                        ("owner", "human"), ("has_draft", True), _connector="OR", _negated=True
                    ),
                    ("archived_at", None),
                ),
                fields=["organization", "last_message_at", "id"],
                include=("site",),
                name="list_ai",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(
                    ("status", "open"),
                    models.Q(("owner", "human"), ("has_draft", True), _connector="OR"),
                    ("waiting_since__isnull", False),
                    ("archived_at", None),
                ),
                fields=["organization", "priority_rank", "waiting_since", "id"],
                include=("site",),
                name="list_waiting",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(
                    ("status", "open"),
                    models.Q(("owner", "human"), ("has_draft", True), _connector="OR"),
                    ("assignee", None),
                    ("archived_at", None),
                ),
                fields=["organization", "last_message_at", "id"],
                include=("site",),
                name="list_unassigned",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(
                    ("status", "open"), ("assignee__isnull", False), ("archived_at", None)
                ),
                fields=["organization", "assignee", "last_message_at", "id"],
                include=("site",),
                name="list_assigned",
            ),
        ),
        migrations.AddField(
            model_name="readmark",
            name="conversation",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, to="inbox.conversation"
            ),
        ),
        migrations.AddField(
            model_name="readmark",
            name="member",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="tenants.member",
            ),
        ),
        migrations.AddField(
            model_name="readmark",
            name="organization",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                to="tenants.organization",
            ),
        ),
        migrations.AddField(
            model_name="savedreply",
            name="organization",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                to="tenants.organization",
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(
                models.F("organization"),
                django.db.models.functions.text.Lower("name"),
                name="one_label_per_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="labelling",
            constraint=models.UniqueConstraint(
                models.F("conversation"), models.F("label"), name="labelled_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="readmark",
            constraint=models.UniqueConstraint(
                models.F("conversation"), models.F("member"), name="one_read_mark"
            ),
        ),
        migrations.AddConstraint(
            model_name="savedreply",
            constraint=models.UniqueConstraint(
                models.F("organization"),
                django.db.models.functions.text.Lower("shortcut"),
                name="one_reply_per_shortcut",
            ),
        ),
    ]
