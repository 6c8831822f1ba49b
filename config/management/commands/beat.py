from typing import Any

from config.celery import app
from config.management.base import ServiceCommand


class Command(ServiceCommand):
    help = "Runs Celery Beat, which sends the periodic sweeps. One is enough for any size."

    def handle(self, *args: Any, **options: Any) -> None:
        app.start(["--skip-checks", "--quiet", "beat"])
