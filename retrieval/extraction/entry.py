"""What the rest of the product calls."""

import time
from pathlib import Path

from retrieval.extraction import formats, limits, sandbox
from retrieval.extraction.blocks import Extraction
from retrieval.extraction.ocr.running import give_up, recognise
from retrieval.extraction.problems import refusal
from retrieval.extraction.scans import NeedsOcr, Scans, waiting

STEP_SECONDS = 5
LAYOUT_SECONDS = 15


def check_upload(filename: str, size: int) -> None:
    """Refuse what can be refused without opening the file."""
    formats.named_format(filename)
    if size <= 0:
        raise refusal("empty")
    if size > limits.MAX_FILE_BYTES:
        raise refusal("too_large", megabytes=limits.MAX_FILE_BYTES // limits.MEGABYTE)


def extract(
    path: Path,
    filename: str,
    *,
    seconds: int | None = None,
    max_scanned_pages: int | None = None,
    language: str = "",
) -> Extraction:
    """Read a stored upload under time and memory caps. Raises only ExtractionError.

    Scanned pages past `seconds` or `max_scanned_pages` are left out, with a warning. Putting
    together those that were read may take a few seconds more. A spreadsheet that does not tell its
    own language has its numbers and dates written as in `language`.
    """
    seconds = seconds or limits.MAX_SECONDS
    deadline = time.monotonic() + seconds
    try:
        return _read(path, filename, {}, seconds, language)
    except NeedsOcr as need:
        scans: Scans = dict.fromkeys(map(str, need.pages))
    give_up(scans, waiting(scans)[max_scanned_pages or limits.MAX_SCANNED_PAGES :], "ocr_stopped")
    recognise(path, _format(path, filename).name, scans, deadline, finish=False)
    give_up(scans, waiting(scans), "ocr_stopped")
    return _read(path, filename, scans, max(int(deadline - time.monotonic()), LAYOUT_SECONDS))


def extract_in_steps(path: Path, filename: str, scans: Scans, language: str) -> Extraction | None:
    """As `extract`, but None means that there is more to do: call again with the same `scans`.

    They start empty, and gain a few pages with each call.
    """
    if waiting(scans):
        until = time.monotonic() + STEP_SECONDS
        recognise(path, _format(path, filename).name, scans, until, finish=True)
        return None
    try:
        return _read(path, filename, scans, limits.MAX_SECONDS, language)
    except NeedsOcr as need:
        if (count := len(need.pages)) > limits.MAX_SCANNED_PAGES:
            raise refusal("too_many_scans", pages=count, limit=limits.MAX_SCANNED_PAGES) from None
        scans.update(dict.fromkeys(map(str, need.pages)))
        return None


def _format(path: Path, filename: str) -> formats.Format:
    try:
        check_upload(filename, path.stat().st_size)
        return formats.actual_format(path, filename)
    except OSError as error:
        raise refusal("missing") from error


def _read(path: Path, filename: str, scans: Scans, seconds: int, language: str = "") -> Extraction:
    file_format = _format(path, filename)
    is_text = file_format in (formats.TEXT, formats.MARKDOWN)
    try:
        if is_text and path.stat().st_size <= limits.MAX_IN_PROCESS_BYTES:
            return file_format.read(path)
    except OSError as error:
        raise refusal("missing") from error
    return sandbox.read_in_child(path, file_format, scans, seconds, language)
