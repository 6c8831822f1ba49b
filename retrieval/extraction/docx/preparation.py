"""Prepares a DOCX for mammoth, which reads neither numbers nor margins nor what styles hide."""

import io
import re
import zipfile
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from retrieval.extraction.docx.margins import as_body, shown_margins
from retrieval.extraction.docx.markup import W, element, find
from retrieval.extraction.docx.numbering import Numbering, plain_lists
from retrieval.extraction.docx.package import Package
from retrieval.extraction.docx.shown import Rewriter
from retrieval.extraction.docx.styles import Styles
from retrieval.extraction.problems import Problem

# Charts, SmartArt, equations and embedded files.
UNREAD_TAGS = ("}chart", "}relIds", "}oMath", "}OLEObject", "}altChunk")
# These fields number a paragraph, and the file does not hold their result.
UNREAD_FIELD = re.compile(r"\s*(?:AUTONUM|LISTNUM)", re.IGNORECASE)


@dataclass(frozen=True)
class Prepared:
    body: io.BytesIO
    # A second DOCX, whose body is the first one's headers and footers.
    margins: io.BytesIO | None
    warnings: list[Problem]


def prepare(archive: zipfile.ZipFile) -> Prepared:
    package = Package(archive)
    document = package.part(package.main)
    margins = {name: package.part(name) for name in shown_margins(package)}
    notes = [package.part_of_kind(kind) for kind in ("footnotes", "endnotes")]
    roots = [document, *notes, *margins.values()]

    styles = Styles(package.part_of_kind("styles"))
    lists = package.part_of_kind("numbering")
    numbering = Numbering(lists, styles)
    lists[:] = plain_lists()
    rewriter = Rewriter(styles, numbering, is_on_white=not any(map(_has_backdrop, roots)))
    for root in roots:
        rewriter.rewrite(root)

    warnings = [Problem("unread_objects")] * any(map(_has_unread_objects, roots))
    warnings += [Problem("unknown_numbering")] * (
        numbering.has_unknown_format or _has_unread_fields(document)
    )
    body = package.saved()
    content = [each for name in margins for each in as_body(margins[name], package.targets(name))]
    document[:] = [element("body", *content)]
    return Prepared(body, package.saved() if content else None, warnings)


def _has_backdrop(root: Element) -> bool:
    has_shapes = any(each.tag.endswith(("}anchor", "}pict")) for each in root.iter())
    has_text_boxes = root.find(f".//{W}txbxContent") is not None
    return has_shapes or has_text_boxes or find(root, "background") is not None


def _has_unread_objects(root: Element) -> bool:
    return any(each.tag.endswith(UNREAD_TAGS) for each in root.iter())


def _has_unread_fields(root: Element) -> bool:
    return any(UNREAD_FIELD.match(each.text or "") for each in root.iter(f"{W}instrText"))
