"""A report as programs and spreadsheets get it."""

import csv
import io
from typing import Any

from django.http import HttpResponse

from audit.spreadsheet import as_text
from inbox.reports.breakdowns import CHANNELS
from inbox.reports.report import Report

CSV = "text/csv"
# Without this mark Excel misreads accents. Programs would take it for part of the first heading.
BYTE_ORDER_MARK = "\ufeff"


def results_of(report: Report) -> list[dict[str, Any]]:
    """A channel goes by its name in the API, which is the same in every language."""
    if report.breakdown is CHANNELS:
        return [{"id": None, "name": row.key, **row.figures} for row in report.rows()]
    return [{"id": row.key, "name": row.name, **row.figures} for row in report.rows()]


def csv_response(report: Report, *, for_spreadsheet: bool = False) -> HttpResponse:
    output = io.StringIO()
    output.write(BYTE_ORDER_MARK if for_spreadsheet else "")
    columns = ["name", *(measure.name for measure in report.measures)]
    writer = csv.DictWriter(output, columns, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(row | {"name": as_text(row["name"])} for row in results_of(report))
    name = f"{report.breakdown.slug}-{report.start.date()}.csv"
    return HttpResponse(
        output.getvalue(),
        content_type=f"{CSV}; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )
