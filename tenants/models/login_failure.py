from django.db import models
from django.utils import timezone


class LoginFailure(models.Model):
    """A wrong password or code, counted against one allowance. It names no person or address."""

    allowance = models.CharField(max_length=64, db_index=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
