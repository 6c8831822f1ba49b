import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("inbox", "0014_unseen_replies"),
        ("tenants", "0011_confirmed_addresses"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="channelaccount",
            options={"verbose_name": "channel", "verbose_name_plural": "channels"},
        ),
        migrations.AddField(
            model_name="attachment",
            name="content_id",
            field=models.CharField(blank=True, db_default="", default="", max_length=255),
        ),
        migrations.AddField(
            model_name="conversation",
            name="cc",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), db_default=[], default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="conversation",
            name="previous_id",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="message",
            name="quoted",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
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
                        "imap_login",
                        "The IMAP server refuses the login, so no mail is fetched. Enter the password again.",
                    ),
                    (
                        "smtp_login",
                        "The SMTP server refuses the login, so no reply is sent. Enter the password again.",
                    ),
                    ("sign_in", "An admin must sign in to the mailbox before mail can come or go."),
                    (
                        "silent",
                        "The server has been out of reach for a while, so nothing is fetched.",
                    ),
                    (
                        "unreadable",
                        "The stored secrets cannot be read, because this installation’s secret key has changed. Enter them again.",
                    ),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="channelaccount",
            name="kind",
            field=models.CharField(
                choices=[
                    ("api", "API"),
                    ("chat", "Web chat"),
                    ("whatsapp", "WhatsApp"),
                    ("email", "E-mail"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="conversation",
            name="channel",
            field=models.CharField(
                choices=[
                    ("api", "API"),
                    ("chat", "Web chat"),
                    ("whatsapp", "WhatsApp"),
                    ("email", "E-mail"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="identity",
            name="channel",
            field=models.CharField(
                choices=[
                    ("api", "API"),
                    ("chat", "Web chat"),
                    ("whatsapp", "WhatsApp"),
                    ("email", "E-mail"),
                ],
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
                    ("mailed", "The visitor was away, so the reply was sent to their e-mail"),
                    ("not_mailed", "The visitor was away, and the e-mail with the reply failed"),
                    ("maybe_mailed", "The visitor was away, and the e-mail may not have left"),
                    ("mailed_too_much", "The visitor was away, but an e-mail limit was reached"),
                    ("marked_wrong", "An answer was marked as wrong"),
                    ("undelivered", "A message did not reach the customer"),
                    ("unconfirmed", "Nobody knows yet whether a message reached the customer"),
                    ("arrived_late", "Sent to the team, because a message arrived over a day late"),
                    ("not_stored", "Sent to the team, because a message could not be stored"),
                    ("not_for_ai", "Sent to the team, with no automatic answer"),
                    ("copy_failed", "A copy of a reply was not delivered"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="HeldFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file_id", models.CharField(max_length=255)),
                ("content", models.BinaryField()),
                (
                    "arrival",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="held_files",
                        to="inbox.arrival",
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
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Fingerprint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=32)),
                (
                    "account",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="inbox.channelaccount",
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
                "constraints": [
                    models.UniqueConstraint(
                        models.F("account"), models.F("digest"), name="one_fingerprint"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Mail",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("internet_id", models.TextField(blank=True)),
                ("references", models.TextField(blank=True)),
                ("subject", models.TextField(blank=True)),
                ("sender", models.TextField(blank=True)),
                ("html", models.TextField(blank=True)),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mails",
                        to="inbox.conversation",
                    ),
                ),
                (
                    "message",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mail",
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
                "indexes": [
                    models.Index(
                        fields=["organization", "internet_id"], name="inbox_mail_organiz_6e856a_idx"
                    )
                ],
            },
        ),
        migrations.RunSQL(
            "CREATE INDEX subject_words ON inbox_conversation "
            "USING gin (balcao_words(organization_id, subject)) WHERE subject <> ''",
            "DROP INDEX subject_words",
        ),
    ]
