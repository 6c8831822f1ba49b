"""What the installation, and no one organization, knows of its backups."""

from django.db import models


class BackupResult(models.Model):
    """The latest of each kind."""

    class Kind(models.TextChoices):
        TO_A_FILE = "file"
        PLANNED = "planned"  # to BALCAO_BACKUP_TO
        FAILURE = "failure"  # of a planned one, until the next succeeds

    kind = models.CharField(primary_key=True, max_length=7, choices=Kind)
    at = models.DateTimeField()
    # Where it was written, or why it failed.
    text = models.TextField()
    is_encrypted = models.BooleanField(default=False)
    missing_files = models.PositiveIntegerField(default=0)


class ErasureEntry(models.Model):
    """Outlives its organization's rows, and may name one that a restored backup never had."""

    key = models.CharField(primary_key=True, max_length=100)
    content = models.JSONField()  # see config/ops/backups/erasures/record.py
    is_copied = models.BooleanField(default=False)  # to BALCAO_BACKUP_TO
