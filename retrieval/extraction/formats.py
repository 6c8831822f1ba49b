"""Which reader a file goes to."""

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path, PurePath

from retrieval.extraction.blocks import Extraction
from retrieval.extraction.problems import refusal
from retrieval.extraction.scans import Scans


@dataclass(frozen=True)
class Format:
    name: str
    module: str

    def read(self, path: Path, scans: Scans | None = None, language: str = "") -> Extraction:
        reader = import_module(self.module, __package__)
        if self in SCANNABLE:
            return reader.read(path, scans)
        return reader.read(path, language) if self in (*ZIPPED, XLS) else reader.read(path)


PDF = Format("PDF", ".pdf.document")
ZIPPED = tuple(Format(name, ".office") for name in ("DOCX", "PPTX", "XLSX", "ODS"))
DOCX, PPTX, XLSX, ODS = ZIPPED
XLS = Format("XLS", ".sheets.xls")
HTML = Format("HTML", ".html.page")
MARKDOWN = Format("Markdown", ".markdown")
TEXT = Format("TXT", ".plain")
JSON = Format("JSON", ".json_file")
CSV = Format("CSV", ".csv_file")
PICTURES = tuple(Format(name, ".picture") for name in ("PNG", "JPEG", "WebP", "TIFF"))
PNG, JPEG, WEBP, TIFF = PICTURES
SCANNABLE = (PDF, *PICTURES)

BY_SUFFIX = {
    ".pdf": PDF,
    ".docx": DOCX,
    ".pptx": PPTX,
    ".xlsx": XLSX,
    ".xlsm": XLSX,
    ".xls": XLS,
    ".ods": ODS,
    ".html": HTML,
    ".htm": HTML,
    ".md": MARKDOWN,
    ".markdown": MARKDOWN,
    ".txt": TEXT,
    ".json": JSON,
    ".jsonl": JSON,
    ".ndjson": JSON,
    ".csv": CSV,
    ".tsv": CSV,
    ".png": PNG,
    ".jpg": JPEG,
    ".jpeg": JPEG,
    ".webp": WEBP,
    ".tif": TIFF,
    ".tiff": TIFF,
}
SUPPORTED_SUFFIXES = tuple(BY_SUFFIX)
SIGNATURES = {
    rb"%PDF-": PDF,
    rb"\x89PNG": PNG,
    rb"\xff\xd8\xff": JPEG,
    rb"RIFF....WEBP": WEBP,
    rb"II\*\x00|MM\x00\*": TIFF,
}
# The formats of Excel before 1995, and the XML of Excel 2003.
BARE_XLS, EXCEL_XML = (b"\x09\x00", b"\x09\x02", b"\x09\x04", b"\x09\x08"), b"office:spreadsheet"


def named_format(filename: str) -> Format:
    suffix = PurePath(filename.strip()).suffix.lower()
    if suffix not in BY_SUFFIX:
        raise refusal("unsupported")
    return BY_SUFFIX[suffix]


def actual_format(path: Path, filename: str) -> Format:
    """The format that the name gives, unless the first bytes plainly tell another."""
    with path.open("rb") as file:
        start = file.read(1024)
    for signature, file_format in SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return file_format
    named = BY_SUFFIX.get(PurePath(filename.strip()).suffix.lower())
    if start.startswith(b"PK\x03\x04"):
        return named if named in ZIPPED else XLSX if named in (XLS, CSV) else DOCX
    # Office keeps both its old formats and its encrypted files in this container.
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        if named in (XLS, XLSX, CSV):
            return XLS
        raise refusal("old_office")
    if start.startswith(b"{\\rtf"):
        raise refusal("unsupported")
    # Many systems "export to Excel" by giving this name to a web page or to delimited text.
    if named == XLS and not start.startswith(BARE_XLS) and EXCEL_XML not in start:
        return HTML if re.search(rb"(?i)<(?:html|table|meta|!doctype)", start) else CSV
    return named_format(filename)
