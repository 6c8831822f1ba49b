"""The headers and footers that a document's pages show."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from retrieval.extraction.docx.elements import field
from retrieval.extraction.docx.markup import R, W, element, is_on, value
from retrieval.extraction.docx.package import Package

PAGE_FIELD = re.compile(r"\s*(?:PAGE|NUMPAGES|SECTIONPAGES)\b", re.IGNORECASE)
# Stands for a page's number until the words around it can be removed too.
NUMBER = "\ue000"
PAGE_LABEL = re.compile(
    rf"(?:[-–—|·•] *)?(?:\b(?:p[aá]g(?:e|ina)?|p|folha|fl)\.?:? *)?{NUMBER}"
    rf"(?: *(?:/|de|of) *(?:{NUMBER}|\d+))?",
    re.IGNORECASE,
)


def shown_margins(package: Package) -> list[str]:
    """The names of their parts. A file also keeps those that are switched off."""
    targets = package.targets(package.main)
    has_even = is_on(value(package.part_of_kind("settings"), "evenAndOddHeaders"))
    # A section inherits those that it does not set.
    current: dict[tuple[str, str], str] = {}
    names = []
    for section in _sections(package.part(package.main)):
        for each in section:
            if each.tag in (f"{W}headerReference", f"{W}footerReference"):
                current[each.tag, each.get(f"{W}type", "default")] = each.get(f"{R}id", "")
        shown = {"default": True, "even": has_even, "first": is_on(value(section, "titlePg"))}
        names += [targets.get(key, "") for (_, kind), key in current.items() if shown.get(kind)]
    return [name for name in dict.fromkeys(names) if name in package.names]


def _sections(document: Element) -> Iterator[Element]:
    # Tracked changes keep a section's earlier settings inside the present ones.
    earlier = {each for change in document.iter(f"{W}sectPrChange") for each in change}
    return (each for each in document.iter(f"{W}sectPr") if each not in earlier)


def as_body(margin: Element, targets: dict[str, str]) -> list[Element]:
    """Its content, freed of the links and pictures whose ids hold only in its own part."""
    for parent in list(margin.iter())[::-1]:
        parent[:] = [each for child in parent for each in _unlinked(child, targets)]
    _mark_page_numbers(margin)
    return list(margin)


def _unlinked(node: Element, targets: dict[str, str]) -> list[Element]:
    if node.tag == f"{W}hyperlink":
        return field(f'HYPERLINK "{targets.get(node.get(f"{R}id", ""), "")}"', list(node))
    return [] if any(name.startswith(R) for name in node.attrib) else [node]


def _mark_page_numbers(margin: Element) -> None:
    instruction = ""
    for run in margin.iter(f"{W}r"):
        for each in list(run):
            if each.tag == f"{W}instrText":
                instruction += each.text or ""
            elif each.tag == f"{W}t" and PAGE_FIELD.match(instruction):
                run.remove(each)
            elif each.get(f"{W}fldCharType") in ("begin", "end"):
                if PAGE_FIELD.match(instruction):
                    run.append(element("t", text=NUMBER))
                instruction = ""


def without_page_numbers(text: str) -> str:
    lines = (
        " ".join(PAGE_LABEL.sub("", line).split()).strip("-–—|·•: ") if NUMBER in line else line
        for line in text.split("\n")
    )
    return "\n".join(filter(None, lines))
