import contextlib
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from redis import RedisError

from agents.attachments.speech.installation import fetch_speech_model
from config.home import uses_embedded_database
from config.management.base import ServiceCommand
from config.ops import first_run
from config.ops.backups.erasures.noting import keep_in_home
from config.ops.backups.upgrades import back_up_before_migrating
from config.ops.heartbeats import broker
from retrieval.encoders.choice import fetch_model
from retrieval.extraction import fetch_ocr
from retrieval.providers import ModelUnavailable
from tenants.access import each_organization
from tenants.lib.conda import NotInstalled


class Command(ServiceCommand):
    help = "Migrates, fetches the local models and OCR, and makes the first login. Safe to repeat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a fictional shop")
        parser.add_argument("--url", default="http://127.0.0.1:8000", help="shown in the welcome")
        parser.add_argument(
            "--quick", action="store_true", help="leave speech and OCR until they are first needed"
        )

    def handle(self, *args: Any, demo: bool, url: str, quick: bool, **options: Any) -> None:
        # Standard output is kept for the welcome, which `up` shows once everything is ready.
        with contextlib.redirect_stdout(sys.stderr):
            self._check_broker()
            if uses_embedded_database():
                back_up_before_migrating()
            call_command("migrate", verbosity=0, skip_checks=True)
            with contextlib.suppress(OSError):  # on a full disk, the next backup does it
                keep_in_home()
            self._install_models()
            if not quick:
                self._install_speech_and_ocr()
            welcome = first_run.set_up(url.strip().rstrip("/"), demo=demo)
        self.stdout.write(welcome)

    def _check_broker(self) -> None:
        try:
            broker().ping()
        except (RedisError, ValueError) as error:
            raise CommandError(f"cannot reach the broker ({error}). Check REDIS_URL.") from error

    def _install_models(self) -> None:
        # An organization keeps the embedder that made its vectors until it is reindexed.
        in_use = {organization.embedding_model for organization in each_organization()}
        try:
            for name in [settings.EMBEDDING_MODEL, settings.RERANKER_MODEL, *in_use]:
                fetch_model(name)
        except ModelUnavailable as error:
            raise CommandError(error) from error

    def _install_speech_and_ocr(self) -> None:
        """All else works without them, so a failure is only a warning."""
        for name, fetch in [("The speech model", fetch_speech_model), ("OCR", fetch_ocr)]:
            try:
                fetch()
            except (ModelUnavailable, NotInstalled) as error:
                self.stderr.write(f"{name} was not fetched, and is tried when needed. {error}")
