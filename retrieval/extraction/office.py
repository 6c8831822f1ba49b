"""DOCX, XLSX, PPTX and ODS are all ZIP archives. Their parts tell which, whatever the name."""

import zipfile
from importlib import import_module
from pathlib import Path

from retrieval.extraction import limits
from retrieval.extraction.blocks import Extraction
from retrieval.extraction.problems import refusal

ODS_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"
# Other OpenDocument files, and Excel's binary workbook.
UNSUPPORTED_PARTS = {"content.xml", "xl/workbook.bin"}


def read(path: Path, language: str) -> Extraction:
    with zipfile.ZipFile(path) as archive:
        module = _reader(archive)
    reader = import_module(module, __package__)
    return reader.read(path, language) if module.startswith(".sheets") else reader.read(path)


def _reader(archive: zipfile.ZipFile) -> str:
    # zipfile never inflates a member beyond its declared size, so the sum can be trusted.
    if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNZIPPED_BYTES:
        raise refusal("too_large_unzipped", megabytes=limits.MAX_UNZIPPED_BYTES // limits.MEGABYTE)
    names = set(archive.namelist())
    if "xl/workbook.xml" in names:
        return ".sheets.xlsx"
    if "ppt/presentation.xml" in names:
        return ".slides"
    if "encrypted-package" in names:
        raise refusal("password")
    if "mimetype" in names and archive.read("mimetype").startswith(ODS_TYPE):
        return ".sheets.ods"
    if names & UNSUPPORTED_PARTS or not any(name.endswith(".xml") for name in names):
        raise refusal("unsupported")
    return ".word"
