"""Turns an uploaded file into structured text. Parsers are imported only when they are used."""

from retrieval.extraction.blocks import Block, Extraction
from retrieval.extraction.entry import check_upload, extract, extract_in_steps
from retrieval.extraction.formats import SUPPORTED_SUFFIXES
from retrieval.extraction.limits import MAX_FILE_BYTES
from retrieval.extraction.ocr.program import fetch_ocr
from retrieval.extraction.problems import ExtractionError, Problem

__all__ = [
    "MAX_FILE_BYTES",
    "SUPPORTED_SUFFIXES",
    "Block",
    "Extraction",
    "ExtractionError",
    "Problem",
    "check_upload",
    "extract",
    "extract_in_steps",
    "fetch_ocr",
]
