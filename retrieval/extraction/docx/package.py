"""The parts inside a DOCX: reads them as XML, and writes a copy with the changed ones."""

import io
import posixpath
import zipfile
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from retrieval.extraction.docx.markup import R, W, element

# Files saved as "Strict Open XML" have the same elements under other names.
STRICT_NAMESPACES = {
    "{http://purl.oclc.org/ooxml/wordprocessingml/main}": W,
    "{http://purl.oclc.org/ooxml/officeDocument/relationships}": R,
}


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.names = set(archive.namelist())
        self.parts: dict[str, Element] = {}
        self.main = self._related("", "officeDocument") or "word/document.xml"

    def part(self, name: str) -> Element:
        if name not in self.parts:
            self.parts[name] = _parsed(self.archive.read(name))
        return self.parts[name]

    def part_of_kind(self, kind: str) -> Element:
        """The document's styles, numbering, settings or notes. A missing part is empty."""
        name = self._related(self.main, kind) or f"word/{kind}.xml"
        if name not in self.names:
            return self.parts.setdefault(name, element(kind))
        return self.part(name)

    def targets(self, source: str) -> dict[str, str]:
        """For each id that a part refers to, the name of another part or a link's address."""
        return {each.get("Id", ""): _target(source, each) for each in self._relationships(source)}

    def saved(self) -> io.BytesIO:
        """Without the pictures, which are never opened."""
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as copy:
            for name, root in self.parts.items():
                copy.writestr(name, ElementTree.tostring(root, encoding="utf-8"))
            for name in self.names - self.parts.keys():
                if name.endswith((".xml", ".rels")):
                    copy.writestr(name, self.archive.read(name))
        return output

    def _related(self, source: str, kind: str) -> str | None:
        for each in self._relationships(source):
            if each.get("Type", "").endswith(f"/{kind}") and _target(source, each) in self.names:
                return _target(source, each)
        return None

    def _relationships(self, source: str) -> list[Element]:
        folder, name = posixpath.split(source)
        path = posixpath.join(folder, "_rels", f"{name}.rels")
        return list(ElementTree.fromstring(self.archive.read(path))) if path in self.names else []


def _target(source: str, relationship: Element) -> str:
    target = relationship.get("Target", "")
    if relationship.get("TargetMode") == "External":
        return target
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), target)).lstrip("/")


def _parsed(data: bytes) -> Element:
    root = ElementTree.fromstring(data)
    if root.tag.startswith(tuple(STRICT_NAMESPACES)):
        for each in root.iter():
            each.tag = _usual(each.tag)
            each.attrib = {_usual(name): text for name, text in each.attrib.items()}
    return root


def _usual(name: str) -> str:
    namespace, brace, local = name.rpartition("}")
    return STRICT_NAMESPACES.get(namespace + brace, namespace + brace) + local
