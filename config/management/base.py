import gc
from typing import Any

from django.core.management import BaseCommand


class ServiceCommand(BaseCommand):
    """Skips Django's development checks, which import every view and slow each start."""

    requires_system_checks: Any = []


def spare_the_collector(**kwargs: Any) -> None:
    """For a process that has finished loading. Looking for garbage stops every thread."""
    gc.freeze()  # what is loaded by now stays, and need not be searched
    gc.set_threshold(20_000)  # the default would look several times a request
