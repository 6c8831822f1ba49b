"""Why a file was refused or only partly read, and what its owner can do."""

from dataclasses import dataclass, field

from django.utils.translation import gettext_lazy as _

MESSAGES = {
    "unsupported": _(
        "This type of file is not supported. "
        "Save it as PDF, DOCX, PPTX, XLSX, XLS, ODS, CSV, HTML, Markdown, TXT, JSON, "
        "PNG, JPEG, WebP or TIFF and upload it again."
    ),
    "too_large": _("The file is larger than %(megabytes)s MB. Split it into smaller files."),
    "empty": _("The file is empty or has no text. Check that it is the right file."),
    "missing": _("The stored file could not be opened. Upload it again."),
    "not_text": _(
        "The file holds binary data, not the text that its name promises. "
        "Open it in the program that made it and export it as PDF, DOCX, CSV or text."
    ),
    "old_office": _(
        "The file needs a password to open or is in an old Office format. "
        "Save a copy as DOCX or CSV, without a password, and upload that."
    ),
    "password": _(
        "The file needs a password to open. Save a copy without the password and upload that."
    ),
    "scanned": _(
        "Text recognition (OCR) found no readable text in the file. "
        "If it has some, scan or photograph it again, sharp and well lit."
    ),
    "only_pictures": _(
        "The file holds only pictures. Save it as PDF and upload that, so that their text is read."
    ),
    "ocr_unavailable": _(
        "The file needs text recognition (OCR), which the server could not download. "
        "Check the server's internet access and free disk space, then upload the file again."
    ),
    "ocr_stopped": _(
        "Text recognition (OCR) ran out of time or memory. "
        "Upload the file again, or scan it again with a plain background."
    ),
    "too_many_scans": _(
        "The file has %(pages)s scanned pages and the limit is %(limit)s. "
        "Split it into smaller files."
    ),
    "too_many_pixels": _(
        "The picture has more than %(megapixels)s megapixels. Save it at a smaller size."
    ),
    "garbled": _(
        "The text of this PDF cannot be read because of how its fonts are stored. "
        "Export it again from the program that made it."
    ),
    "corrupt": _(
        "The file is damaged or is not really %(format)s. "
        "Export it again from the program that made it."
    ),
    "invalid_json": _(
        "The file is not valid JSON at line %(line)s, column %(column)s. "
        "Correct it there and upload it again."
    ),
    "unclosed_quote": _(
        "A quotation mark in the row that starts on line %(line)s is never closed. "
        "Close it, or export the file again from the spreadsheet."
    ),
    "too_many_pages": _(
        "The file has %(pages)s pages and the limit is %(limit)s. Split it into smaller files."
    ),
    "too_large_unzipped": _(
        "The file unpacks to more than %(megabytes)s MB. Split it into smaller files."
    ),
    "too_much_text": _("The file holds too much text for one document. Split it into parts."),
    "too_deep": _("The content of the file is nested too deeply. Export a flatter version."),
    "timeout": _(
        "Reading the file took more than %(seconds)s seconds. Split it into smaller files."
    ),
    "out_of_memory": _(
        "Reading the file needed more than %(megabytes)s MB of memory. Split it into smaller files."
    ),
    "reader_failed": _(
        "The server could not run its file reader. "
        "Try again, and check the server's log if it keeps happening."
    ),
    "unreadable_pages": _(
        "Pages with no readable text were left out (%(count)s of %(total)s): %(pages)s. "
        "If they have text, scan them again, sharp and well lit."
    ),
    "pages_await_ocr": _(
        "Scanned pages were left out (%(count)s of %(total)s): %(pages)s. The server could not "
        "download text recognition (OCR). Check its internet access, then upload the file again."
    ),
    "pages_past_limit": _(
        "Text recognition (OCR) reached its limit, and pages were left out "
        "(%(count)s of %(total)s): %(pages)s. Upload them as a separate file."
    ),
    "unsure_text": _(
        "Text recognition (OCR) was unsure of some words. "
        "Check the text, above all prices and numbers, of these pages: %(pages)s."
    ),
    "unseen_text": _(
        "Text that is struck through, invisible or slanted like a watermark was left out. "
        "Check that nothing current is missing from these pages: %(pages)s."
    ),
    "marked_text": _(
        "Lines or other words are drawn over some of the text, which was kept. "
        "Check that it is current on these pages: %(pages)s."
    ),
    "hidden_text": _(
        "Text that the page's styles hide was left out, such as “%(example)s”. "
        "If visitors can open it, add it as text."
    ),
    "unread_objects": _(
        "Charts, diagrams, equations or embedded files were left out. "
        "If the agent needs what they say, add it as text."
    ),
    "unknown_numbering": _(
        "Some automatic numbers could not be read as Word shows them. "
        "If they matter, save the file as PDF and upload that."
    ),
    "lost_characters": _(
        "Some characters could not be read (%(count)s in all). "
        "Save the file as UTF-8 from its original and upload it again."
    ),
    "extra_cells": _(
        "Some rows have more cells than there are column names, first on line %(line)s. "
        "Put quotation marks around values that contain the separator."
    ),
}


@dataclass(frozen=True)
class Problem:
    code: str
    params: dict[str, str | int] = field(default_factory=dict)

    @property
    def message(self) -> str:
        """The cause and what to do, in the language that is active now."""
        return str(MESSAGES[self.code]) % self.params


class ExtractionError(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


def refusal(code: str, **params: str | int) -> ExtractionError:
    return ExtractionError(Problem(code, params))
