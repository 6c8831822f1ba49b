import os
from argparse import ArgumentParser
from datetime import datetime
from typing import Any

from django.core.management import CommandError
from django.utils import translation

from audit.trail import SYSTEM, record
from config.imports.chatwoot_articles import import_articles
from config.management.base import ServiceCommand
from inbox.imports.chatwoot.client import Chatwoot
from inbox.imports.chatwoot.expiry import retention_warnings
from inbox.imports.chatwoot.job import Job
from inbox.imports.chatwoot.run import import_inbox
from retrieval.management.progress import progress_bar
from tenants.access import command_tenant
from tenants.models import Organization, Site
from tenants.models.organization import DEFAULT_SITE

NOTICEABLE_SECONDS = 5


class Command(ServiceCommand):
    help = (
        "Imports a Chatwoot account, with an administrator's token in CHATWOOT_TOKEN. "
        "Running it again adds what is new, and doubles nothing."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the organization")
        parser.add_argument("--url", required=True, help="as in https://chatwoot.example.com")
        parser.add_argument(
            "--account", required=True, type=int, metavar="ID", help="after /app/accounts/"
        )
        parser.add_argument(
            "--site", metavar="SLUG", help="(conversations: the default site; articles: every site)"
        )
        parser.add_argument("--dry-run", action="store_true", help="count, and change nothing")

    @translation.override("en")
    def handle(self, *args: Any, slug: str, url: str, account: int, **options: Any) -> None:
        token = os.environ.get("CHATWOOT_TOKEN", "").strip()
        with command_tenant(slug) as organization:
            site = _site_named(organization, options["site"] or DEFAULT_SITE)
            chatwoot = Chatwoot(url, account, token, self._announce_wait)
            chatwoot.check_access()
            job = Job(organization, site, chatwoot, progress_bar(), options["dry_run"])
            new: list[datetime] = []
            _audit(job, "import.started", account=account, site_id=site.pk)
            try:
                with job.progress:
                    new = import_inbox(job)
                    import_articles(job, site.pk if options["site"] else None)
            finally:
                if job.dry_run:
                    self.stdout.write("Dry run: nothing was changed. Importing would give:")
                warnings = retention_warnings(organization, new if job.dry_run else [])
                for line in (*job.report.lines(), *warnings):
                    self.stdout.write(line)
            _audit(job, "import.finished", account=account, **job.report.counts)
        if job.report.is_incomplete:
            raise CommandError("Part of the account could not be listed. Run this again.")

    def _announce_wait(self, seconds: float) -> None:
        if seconds >= NOTICEABLE_SECONDS:
            self.stderr.write(f"Chatwoot is busy. Waiting {seconds:.0f} s.")


def _site_named(organization: Organization, slug: str) -> Site:
    sites = {site.slug: site for site in Site.objects.filter(organization=organization)}
    if slug not in sites:
        raise CommandError(f"There is no site '{slug}'. Give --site one of: {', '.join(sites)}.")
    return sites[slug]


def _audit(job: Job, action: str, **data: Any) -> None:
    if not job.dry_run:
        record(action, job.organization, actor=SYSTEM, **data)
