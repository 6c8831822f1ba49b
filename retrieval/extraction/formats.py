"""Which reader a file goes to."""

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path, PurePath

from retrieval.extraction.blocks import Extraction
from retrieval.extraction.ocr.scans import Scans
from retrieval.extraction.problems import refusal


@dataclass(frozen=True)
class Format:
    name: str
    module: str

    def read(self, path: Path, scans: Scans | None = None) -> Extraction:
        reader = import_module(self.module, __package__)
        return reader.read(path, scans) if self in SCANNABLE else reader.read(path)


PDF = Format("PDF", ".pdf.document")
DOCX = Format("DOCX", ".word")
HTML = Format("HTML", ".html.page")
MARKDOWN = Format("Markdown", ".markdown")
TEXT = Format("TXT", ".plain")
JSON = Format("JSON", ".json_file")
CSV = Format("CSV", ".csv_file")
PNG, JPEG, WEBP, TIFF = (Format(name, ".picture") for name in ("PNG", "JPEG", "WebP", "TIFF"))
SCANNABLE = (PDF, PNG, JPEG, WEBP, TIFF)

BY_SUFFIX = {
    ".pdf": PDF,
    ".docx": DOCX,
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


def named_format(filename: str) -> Format:
    suffix = PurePath(filename.strip()).suffix.lower()
    if suffix not in BY_SUFFIX:
        raise refusal("unsupported")
    return BY_SUFFIX[suffix]


def actual_format(path: Path, filename: str) -> Format:
    """The format that the name gives, unless the first bytes plainly tell another."""
    with path.open("rb") as file:
        start = file.read(12)
    for signature, file_format in SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return file_format
    if start.startswith(b"PK\x03\x04"):
        return DOCX
    # Office keeps both its old formats and its encrypted files in this container.
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise refusal("old_office")
    if start.startswith(b"{\\rtf"):
        raise refusal("unsupported")
    return named_format(filename)
