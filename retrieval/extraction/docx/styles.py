"""Where a paragraph or a run gets its formatting from."""

from xml.etree.ElementTree import Element

from retrieval.extraction.docx.markup import W, find, first_value, is_on, value


class Styles:
    def __init__(self, root: Element) -> None:
        self.by_id = {each.get(f"{W}styleId"): each for each in root.findall(f"{W}style")}
        self.defaults = find(root, "docDefaults/rPrDefault")
        self.normal = next(
            (
                name
                for name, style in self.by_id.items()
                if style.get(f"{W}type") == "paragraph" and is_on(style.get(f"{W}default"))
            ),
            None,
        )

    def chain(self, style_id: str | None) -> list[Element]:
        """A style, and then those that it is based on."""
        found: list[Element] = []
        while style_id and (style := self.by_id.get(style_id)) is not None and style not in found:
            found.append(style)
            style_id = value(style, "basedOn")
        return found

    def of_paragraph(self, paragraph: Element) -> list[Element]:
        return self.chain(value(paragraph, "pPr/pStyle") or self.normal)

    def run_properties(self, run: Element | None, paragraph: Element) -> dict[str, Element]:
        """The settings that hold for a run, by name: its own, or else its nearest style's."""
        styles = [*self.chain(value(run, "rPr/rStyle")), *self.of_paragraph(paragraph)]
        sources = (find(each, "rPr") for each in reversed([run, *styles, self.defaults]))
        return {
            setting.tag.removeprefix(W): setting
            for source in sources
            if source is not None
            for setting in source
        }

    def paragraph_value(self, paragraph: Element, path: str) -> str | None:
        return first_value([paragraph, *self.of_paragraph(paragraph)], f"pPr/{path}")
