import django.db.models.deletion
from django.db import migrations, models

# The local model's quote is the paragraph after the one that credits the source.
REJECT_EARLIER_WRONG_ANSWERS = r"""
    UPDATE agents_case test
    SET rejects_text = coalesce(nullif(split_part(answer.text, E'\n\n', 2), ''), answer.text)
    FROM agents_gap gap
    JOIN agents_question question ON question.gap_id = gap.id AND question.was_answered_wrongly
    JOIN inbox_message answer ON answer.id = question.message_id
    WHERE gap.case_id = test.id AND question.conversation_id = test.conversation_id
"""


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0006_distant_replies"),
        ("retrieval", "0007_edited_text"),
    ]

    operations = [
        migrations.AddField(
            model_name="case",
            name="expects_choices",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="The document to cite must then be among them.",
                verbose_name="should offer choices",
            ),
        ),
        migrations.AddField(
            model_name="case",
            name="rejects_text",
            field=models.TextField(
                blank=True,
                db_default="",
                default="",
                help_text="Such as an answer that was marked as wrong. Punctuation is ignored too.",
                max_length=10000,
                verbose_name="should not say",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="article",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="retrieval.document",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="picked",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="retrieval.document",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="was_offered_choices",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="run",
            name="picked_document_id",
            field=models.BigIntegerField(editable=False, null=True),
        ),
        migrations.AlterField(
            model_name="gap",
            name="state",
            field=models.CharField(
                choices=[
                    ("watched", "Watched"),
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
        migrations.RunSQL(REJECT_EARLIER_WRONG_ANSWERS, migrations.RunSQL.noop),
    ]
