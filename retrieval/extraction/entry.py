"""What the rest of the product calls."""

from pathlib import Path

from retrieval.extraction import formats, limits, sandbox
from retrieval.extraction.blocks import Extraction
from retrieval.extraction.problems import refusal


def check_upload(filename: str, size: int) -> None:
    """Refuse what can be refused without opening the file."""
    formats.named_format(filename)
    if size <= 0:
        raise refusal("empty")
    if size > limits.MAX_FILE_BYTES:
        raise refusal("too_large", megabytes=limits.MAX_FILE_BYTES // limits.MEGABYTE)


def extract(path: Path, filename: str) -> Extraction:
    """Read a stored upload under time and memory caps. Raises only ExtractionError."""
    try:
        size = path.stat().st_size
        check_upload(filename, size)
        file_format = formats.actual_format(path, filename)
        if file_format in (formats.TEXT, formats.MARKDOWN) and size <= limits.MAX_IN_PROCESS_BYTES:
            return file_format.read(path)
    except OSError as error:
        raise refusal("missing") from error
    return sandbox.read_in_child(path, file_format)
