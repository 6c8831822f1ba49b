"""Rewrites the elements that mammoth would skip as ones that it reads."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from retrieval.extraction.docx.markup import W, element, find, integer, text_run

ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"


def simplify(parent: Element) -> None:
    parent[:] = [each for child in parent for each in _simplified(child)]


def field(instruction: str, result: list[Element]) -> list[Element]:
    begin, separate, end = (
        element("r", element("fldChar", fldCharType=kind)) for kind in ("begin", "separate", "end")
    )
    return [begin, element("r", element("instrText", text=instruction)), separate, *result, end]


def _simplified(node: Element) -> Iterator[Element]:
    name = node.tag.removeprefix(W)
    if name in ("pPr", "rPr", "trPr"):
        yield node
        return
    if name in ("del", "moveFrom") or find(node, "trPr/del") is not None:
        return
    # Each alternative holds the same text, which must be numbered only once.
    if node.tag == ALTERNATIVES:
        node[:] = node[-1] if len(node) else []
    simplify(node)
    if node.tag == ALTERNATIVES or name in ("dir", "bdo"):
        yield from node
    elif name == "fldSimple":
        yield from field(node.get(f"{W}instr", ""), list(node))
    elif name in ("br", "cr"):
        # A page break too parts two words.
        yield element("br")
    elif name == "ptab":
        yield element("tab")
    elif name == "drawing" and (boxes := node.findall(f".//{W}txbxContent")):
        yield element("pict", *boxes)
    elif name == "r" and (options := find(node, "fldChar/ffData/ddList")) is not None:
        chosen = options.findall(f"{W}listEntry")[integer(options, "result") or 0 :][:1]
        yield from (node, *(text_run(entry.get(f"{W}val", "")) for entry in chosen))
    else:
        yield node
