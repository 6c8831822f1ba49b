from typing import Any

from django.core.management import BaseCommand


class ServiceCommand(BaseCommand):
    """Skips Django's development checks, which import every view and slow each start."""

    requires_system_checks: Any = []
