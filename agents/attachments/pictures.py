"""The text of a picture or a PDF: from the model if it may and can see it, or else by OCR."""

from pathlib import Path
from tempfile import TemporaryFile

from agents.attachments import providers
from agents.attachments.result import Result, result_of
from inbox.models import Attachment
from inbox.models.attachment import PDF, TextStatus
from retrieval.extraction import ExtractionError, extract
from tenants.lib import sandbox

MAX_SECONDS = 45
MAX_PAGES = 10
MAX_SHOWN_BYTES = 10 * 1024 * 1024
COUNTING_SECONDS, COUNTING_MEMORY_BYTES = 20, 2**30
STATUS_OF_PROBLEM = {
    **dict.fromkeys(["empty", "scanned"], TextStatus.EMPTY),
    **dict.fromkeys(["too_many_pages", "too_many_pixels"], TextStatus.TOO_LONG),
    **dict.fromkeys(["corrupt", "garbled", "password"], TextStatus.DAMAGED),
}


def read_picture(attachment: Attachment, path: Path) -> Result:
    if _may_be_shown(attachment, path) and (text := providers.describe_file(attachment, path)):
        return result_of(text, was_seen=True)
    # The sender's name for it may have any ending.
    name = "file." + attachment.content_type.partition("/")[2]
    try:
        return result_of(extract(path, name, seconds=MAX_SECONDS, max_scanned_pages=MAX_PAGES).text)
    except ExtractionError as error:
        return Result(STATUS_OF_PROBLEM.get(error.problem.code, TextStatus.FAILED))


def _may_be_shown(attachment: Attachment, path: Path) -> bool:
    organization = attachment.organization
    return (
        organization.shares_files
        and attachment.content_type in organization.model_profile.sees
        and attachment.size <= MAX_SHOWN_BYTES
        and (attachment.content_type != PDF or _is_short(path))
    )


def _is_short(pdf: Path) -> bool:
    """A provider bills each page, and a small file can have thousands."""
    with TemporaryFile() as output:
        try:
            limits = {"seconds": COUNTING_SECONDS, "memory": COUNTING_MEMORY_BYTES}
            sandbox.run("agents.attachments.page_count", [pdf], output, **limits)
        except sandbox.Failed:
            return False
        output.seek(0)
        return 0 < int(output.read()) <= MAX_PAGES
