from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db.models import Sum

from retrieval.encoders.choice import embedder_named, fetch_model
from retrieval.ingestion.reindexing import reindex
from retrieval.management.progress import progress_bar
from retrieval.models import Document
from retrieval.providers import ModelUnavailable
from tenants.access import command_tenant, each_organization


class Command(BaseCommand):
    help = "Embeds knowledge with another model. Search uses the old one until that is done."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slugs", nargs="*", metavar="SLUG", help="organizations (all)")
        parser.add_argument(
            "--model",
            default=settings.EMBEDDING_MODEL,
            help="a Hugging Face name, a folder or gemini:NAME (%(default)s)",
        )

    def handle(self, *args: Any, slugs: list[str], model: str, **options: Any) -> None:
        try:
            fetch_model(model)
            for slug in slugs or [organization.slug for organization in each_organization()]:
                self._reindex(slug, model)
        except ModelUnavailable as error:
            raise CommandError(f"{error} Search is unchanged; run this again to resume.") from error

    def _reindex(self, slug: str, model: str) -> None:
        with command_tenant(slug) as organization, progress_bar() as progress:
            total = Document.objects.aggregate(n=Sum("passage_count", default=0))["n"]
            bar = progress.add_task(slug, total=total)
            for embedded in reindex(organization, embedder_named(model)):
                progress.advance(bar, embedded)
            progress.update(bar, completed=total)
        self.stdout.write(f"{slug} now searches with {model}.")
