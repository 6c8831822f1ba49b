"""Small helpers for Word's XML."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


def find(parent: Element | None, path: str) -> Element | None:
    return None if parent is None else parent.find(W + path.replace("/", f"/{W}"))


def value(parent: Element | None, path: str) -> str | None:
    found = find(parent, path)
    return None if found is None else found.get(f"{W}val", "")


def integer(parent: Element | None, path: str) -> int | None:
    text = value(parent, path) or ""
    return int(text) if text.removeprefix("-").isdecimal() and len(text) < 10 else None


def first_value(sources: Iterable[Element | None], path: str) -> str | None:
    return next((found for each in sources if (found := value(each, path)) is not None), None)


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


def element(name: str, *children: Element, text: str = "", **attributes: str) -> Element:
    made = Element(W + name, {W + key: each for key, each in attributes.items()})
    made.text = text
    made.extend(children)
    return made


def text_run(text: str) -> Element:
    return element("r", element("t", text=text))


def set_property(owner: Element, setting: Element) -> None:
    """Set one of a paragraph's or a run's properties, in place of any that it has."""
    name = "pPr" if owner.tag == f"{W}p" else "rPr"
    if (properties := find(owner, name)) is None:
        owner.insert(0, properties := element(name))
    properties[:] = [*(each for each in properties if each.tag != setting.tag), setting]


def text_of(parent: Element) -> str:
    return "".join(each.text or "" for each in parent.iter(f"{W}t"))
