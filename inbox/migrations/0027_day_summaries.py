import django.core.serializers.json
import django.db.models.deletion
from django.db import migrations, models


def note_late_changes(table: str, moment: str, watched: list[str]) -> migrations.RunSQL:
    """Rows under a day old are in no summary yet, so most writes never call the function."""
    function = f"balcao_note_late_{table}"

    def is_past(row: str) -> str:
        return f"{row}.{moment} < now() - interval '1 day'"

    def values(row: str) -> str:
        return ", ".join(f"{row}.{each}" for each in [moment, *watched])

    return migrations.RunSQL(
        f"""
        CREATE FUNCTION {function}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            INSERT INTO public.inbox_latechange (organization_id, moment)
            SELECT OLD.organization_id, OLD.{moment} WHERE TG_OP <> 'INSERT'
            UNION SELECT NEW.organization_id, NEW.{moment} WHERE TG_OP <> 'DELETE';
            RETURN NULL;
        END $$;
        CREATE TRIGGER late_insert AFTER INSERT ON {table} FOR EACH ROW
        WHEN ({is_past("NEW")}) EXECUTE FUNCTION {function}();
        CREATE TRIGGER late_delete AFTER DELETE ON {table} FOR EACH ROW
        WHEN ({is_past("OLD")}) EXECUTE FUNCTION {function}();
        CREATE TRIGGER late_update AFTER UPDATE ON {table} FOR EACH ROW
        WHEN (
            ({is_past("OLD")} OR {is_past("NEW")})
            AND ({values("OLD")}) IS DISTINCT FROM ({values("NEW")})
        ) EXECUTE FUNCTION {function}();
        """,
        f"DROP FUNCTION {function} CASCADE",
    )


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0009_daily_work"),
        ("inbox", "0026_daily_work"),
        ("tenants", "0016_daily_work"),
    ]

    operations = [
        migrations.CreateModel(
            name="DaySummary",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("sums", models.JSONField(encoder=django.core.serializers.json.DjangoJSONEncoder)),
            ],
        ),
        migrations.CreateModel(
            name="LateChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("moment", models.DateTimeField()),
            ],
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("rating_comment", ""), _negated=True),
                fields=["organization", "created_at"],
                name="commented_ratings",
            ),
        ),
        migrations.AddField(
            model_name="daysummary",
            name="organization",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                to="tenants.organization",
            ),
        ),
        migrations.AddField(
            model_name="latechange",
            name="organization",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                to="tenants.organization",
            ),
        ),
        migrations.AddConstraint(
            model_name="daysummary",
            constraint=models.UniqueConstraint(
                models.F("organization"), models.F("start"), name="one_summary_a_day"
            ),
        ),
        migrations.AddIndex(
            model_name="latechange",
            index=models.Index(fields=["organization", "moment"], name="late_changes"),
        ),
        note_late_changes(
            "inbox_conversation",
            "created_at",
            [
                "site_id",
                "channel",
                "status",
                "last_asked_at IS NULL",
                "first_responder",
                "first_response_ms",
                "team_took_part",
                "left_at_choices",
                "rating",
            ],
        ),
        note_late_changes(
            "agents_run",
            "started_at",
            ["conversation_id", "outcome", "input_tokens", "output_tokens", "cost_usd"],
        ),
    ]
