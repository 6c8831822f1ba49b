import hashlib
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.management import BaseCommand, CommandError

from audit.trail import SYSTEM
from retrieval.actions import Upload, put_document
from retrieval.extraction import SUPPORTED_SUFFIXES
from retrieval.extraction.formats import PICTURES, named_format
from retrieval.ingestion.inline import discard_unread, finish_now
from retrieval.management.progress import progress_bar
from retrieval.models import Document
from tenants.access import command_tenant
from tenants.errors import Refused
from tenants.lib.text import storable
from tenants.models import Classification, Organization, Site


class Command(BaseCommand):
    help = "Adds files, or folders of them. Importing a path again replaces its document."
    requires_system_checks: Any = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the organization")
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--classification", choices=Classification.values, help="(public)")
        parser.add_argument("--site", help="a site's slug (every site)")

    def handle(self, *args: Any, slug: str, paths: list[Path], **options: Any) -> None:
        files = list(dict.fromkeys(self._files(paths)))
        if not files:
            raise CommandError(f"No files of a supported type: {' '.join(SUPPORTED_SUFFIXES)}")
        with command_tenant(slug) as organization, progress_bar() as progress:
            audience = self._audience(organization, options)
            outcomes = [
                self._import(organization, file, audience, was_named=file in paths)
                for file in progress.track(files, description="Importing")
            ]
        counted = [outcome for outcome in outcomes if outcome is not None]
        self.stdout.write(f"{sum(counted)} of {len(counted)} files imported.")
        if not all(counted):
            raise CommandError(f"{outcomes.count(False)} could not be read; see above.")

    def _files(self, paths: list[Path]) -> Iterator[Path]:
        for path in paths:
            if not path.exists():
                raise CommandError(f"{path} does not exist.")
            if not path.is_dir():
                yield path
                continue
            for file in sorted(filter(Path.is_file, path.rglob("*"))):
                if any(part.startswith((".", "~$")) for part in file.relative_to(path).parts):
                    continue  # hidden files, and Office's lock files
                if file.suffix.lower() in SUPPORTED_SUFFIXES:
                    yield file
                else:
                    self.stderr.write(storable(f"Skipped {file}: unsupported type."))

    def _audience(self, organization: Organization, options: dict[str, Any]) -> dict[str, Any]:
        audience = {"classification": options["classification"]}
        if slug := options["site"]:
            site = Site.objects.filter(organization=organization, slug=slug).first()
            if site is None:
                raise CommandError(f"There is no site '{slug}'.")
            audience["site_id"] = site.pk
        return {name: value for name, value in audience.items() if value}

    def _import(
        self, organization: Organization, path: Path, audience: dict[str, Any], was_named: bool
    ) -> bool | None:
        """None for a folder's logos and photos, which are no documents and no failure."""
        external_id = "file:" + hashlib.sha256(bytes(path.resolve())).hexdigest()[:32]
        try:
            with path.open("rb") as stream:
                upload = Upload(File(stream, path.name), external_id=external_id)
                document: Document = put_document(organization, upload, actor=SYSTEM, **audience)
        except (Refused, PermissionError) as error:
            self.stderr.write(storable(f"{path}: {error}"))
            return False
        finish_now(document)
        is_picture = not was_named and named_format(path.name) in PICTURES
        if (
            is_picture
            and not document.live_id
            and (document.problem or {}).get("code") == "scanned"
        ):
            discard_unread(document)
            self.stderr.write(storable(f"Skipped {path}: a picture with no text."))
            return None
        for remark in filter(None, [document.error, *document.warning_messages]):
            self.stderr.write(storable(f"{path}: {remark}"))
        return document.error is None
