from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from django.core.files import File
from django.utils.translation import gettext as _

from audit.trail import Actor, record
from inbox.imports.people import Directory, Outcome
from inbox.imports.spreadsheet.rows import RowReader
from inbox.imports.spreadsheet.table import Row, read_table
from tenants.access import require_every_site
from tenants.errors import TooLarge
from tenants.models import Grant, Organization

MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    megabytes: int
    rows: int


# Someone waits for the answer to a request.
IN_A_REQUEST = Limits(megabytes=2, rows=5_000)
IN_A_COMMAND = Limits(megabytes=50, rows=200_000)


@dataclass(frozen=True)
class Problem:
    line: int
    message: str
    skipped: bool  # or else the row came in without that value


@dataclass
class Result:
    outcomes: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)

    @property
    def counts(self) -> dict[str, int]:
        return {str(name): self.outcomes[name] for name in (*Outcome, "skipped")}


def import_contacts_as(grant: Grant, file: File[bytes], *, dry_run: bool = False) -> Result:
    """Contacts belong to every site, and a row decides whose history an id opens."""
    require_every_site(grant)
    return import_contacts(grant.organization, file, IN_A_REQUEST, grant.actor, dry_run=dry_run)


def import_contacts(
    organization: Organization,
    file: File[bytes],
    limits: Limits,
    actor: Actor,
    *,
    dry_run: bool = False,
    track: Callable[[list[Row]], Iterable[Row]] = iter,
) -> Result:
    """Each row is a transaction of its own, so that no customer's message waits for the file."""
    data = file.read(limits.megabytes * MEGABYTE + 1)
    if len(data) > limits.megabytes * MEGABYTE:
        message = _("The file is larger than %(limit)d MB. Split it into smaller ones.")
        raise TooLarge("too_large", message % {"limit": limits.megabytes}, "file")
    table = read_table(data, limits.rows)
    directory, result = Directory(organization, actor, dry_run=dry_run), Result()
    for row in track(table.rows):
        reader = RowReader(table, row, organization.language)
        person = reader.person()
        result.outcomes[directory.put(person)[1] if person else "skipped"] += 1
        result.problems += [Problem(row.line, text, not person) for text in reader.problems]
    if not dry_run:
        record("contacts.imported", organization, actor=actor, **result.counts)
    return result
