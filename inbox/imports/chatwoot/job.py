"""What every step of one import shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import structlog
from django.db import DataError, IntegrityError
from rich.progress import Progress

from inbox.imports.chatwoot.client import Chatwoot, Failed
from inbox.imports.chatwoot.report import Report
from inbox.models import ImportMark
from tenants.errors import Refused, Unavailable
from tenants.models import Organization, Site

log = structlog.get_logger(__name__)


@dataclass
class Job:
    organization: Organization
    site: Site
    chatwoot: Chatwoot
    progress: Progress
    dry_run: bool = False
    report: Report = field(default_factory=Report)
    # Which Chatwoot server it is. Two of them use the same numbers.
    server: str = ""

    def key(self, kind: str, id: int) -> str:
        return f"chatwoot:{self.server}:{self.key_ending(kind, id)}"

    def key_ending(self, kind: str, id: int) -> str:
        return f"{self.chatwoot.account}/{kind}/{id}"

    def mark_of(self, key: str) -> ImportMark | None:
        return ImportMark.objects.filter(organization=self.organization, key=key).first()

    def mark(self, key: str, **fields: Any) -> None:
        ImportMark.objects.update_or_create(fields, organization=self.organization, key=key)

    @contextmanager
    def one_of(self, kind: str, which: object) -> Iterator[None]:
        """One bad record stops nothing. Chatwoot or our storage going away does."""
        try:
            yield
        except Failed as failure:
            self.report.skip(kind, which, f"reading failed ({failure})")
            self._require_chatwoot()
        except Unavailable:
            raise
        except Refused as refusal:
            self.report.skip(kind, which, refusal.message.rstrip("."))
        except (DataError, IntegrityError, ValueError, OverflowError):
            log.exception("record_not_imported", kind=kind)
            self.report.skip(kind, which, "storing failed")

    def _require_chatwoot(self) -> None:
        try:
            self.chatwoot.check_access()
        except Refused as refusal:
            message = f"The import stopped, and running it again continues it. {refusal.message}"
            raise Refused("stopped", message) from None
