from typing import Any

from django.db import migrations, models


def note_earlier_erasures(apps: Any, schema_editor: Any) -> None:
    """The audit trail has their ids, though not when those rows were made."""
    alias = schema_editor.connection.alias
    entries = apps.get_model("config.ErasureEntry").objects.using(alias)
    for event in apps.get_model("audit.Event").objects.using(alias).filter(action="contact.erased"):
        entries.get_or_create(
            key=f"{event.organization_id}:{event.target_id}:{event.created_at.timestamp():.6f}",
            content={
                "organization_id": event.organization_id,
                "erased_at": event.created_at.isoformat(),
                "contact": {"id": event.target_id},
                "conversations": [{"id": id} for id in event.data.get("ids", [])],
                "site_ids": event.data.get("site_ids"),
            },
        )


class Migration(migrations.Migration):
    dependencies = [
        ("config", "0001_metrics"),
    ]

    operations = [
        migrations.CreateModel(
            name="BackupResult",
            fields=[
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("file", "To A File"),
                            ("planned", "Planned"),
                            ("failure", "Failure"),
                        ],
                        max_length=7,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("at", models.DateTimeField()),
                ("text", models.TextField()),
                ("is_encrypted", models.BooleanField(default=False)),
                ("missing_files", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="ErasureEntry",
            fields=[
                ("key", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("content", models.JSONField()),
                ("is_copied", models.BooleanField(default=False)),
            ],
        ),
        migrations.RunPython(note_earlier_erasures, migrations.RunPython.noop),
    ]
