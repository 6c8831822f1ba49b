import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("inbox", "0009_message_changed_at"),
        ("tenants", "0006_drop_key_lookups"),
    ]

    operations = [
        migrations.AddField(
            model_name="arrival",
            name="is_stuck",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="conversation",
            name="burst_started_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="dispatch",
            name="details",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="dispatch",
            name="earlier_ids",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), db_default=[], default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="identity",
            name="given_up_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="webhook",
            name="former_secret",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="webhook",
            name="former_secret_until",
            field=models.DateTimeField(null=True),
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
                    ("not_stored", "Sent to the team, because a message could not be stored"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="arrival",
            index=models.Index(
                condition=models.Q(("is_stuck", True)), fields=["account"], name="stuck_arrivals"
            ),
        ),
        migrations.AddIndex(
            model_name="dispatch",
            index=models.Index(
                condition=models.Q(("earlier_ids", []), _negated=True),
                fields=["account"],
                name="dispatches_resent",
            ),
        ),
    ]
