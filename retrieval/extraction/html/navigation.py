"""Finds navigation that nothing marks as such, by what its links look like."""

import re

from selectolax.lexbor import LexborNode

HEADINGS = "h2, h3, h4, h5, h6"
LANGUAGE = re.compile(
    r"(?:en|pt|es|fr|de|it|ja|ko|zh|ru|nl|tr)(?:[-_][a-z]{2})?"
    r"|(?:english|inglês|portugu[eê]se?|español|espanhol|français|deutsch|italiano)(?: ?\(.+\))?",
    re.IGNORECASE,
)
STEP = re.compile(
    r"\W*(?:(?:back to|go to|voltar (?:ao|para o)|ir para o) )?(?:top|topo|início)\W*"
    r"|\W*(?:(?:previous|next)(?: page| article)?|(?:página )?anterior|próxim[oa](?: página)?)\W*"
    r"|\W*(?:back|voltar|print|imprimir|edit this page|(?:skip|pular|ir) .{2,15} conte\w+)\W*",
    re.IGNORECASE,
)
TRAIL_LABEL = re.compile(r"(?:you are here|você está (?:aqui|em)):?", re.IGNORECASE)
TRAIL_SEPARATOR = re.compile(r"[>›»→/]")
# "Available languages:", or the name of the page that ends a trail.
MAX_LABEL_CHARACTERS = 60


def text_size(node: LexborNode) -> int:
    return len(node.text(strip=True))


def is_inside(node: LexborNode, *tags: str) -> bool:
    parent = node.parent
    while parent is not None and parent.tag not in tags:
        parent = parent.parent
    return parent is not None


def navigation(root: LexborNode) -> list[LexborNode]:
    found = []
    is_above_title = root.css_first("h1") is not None
    for node in root.css("h1, ul, ol, p, div"):
        is_above_title = is_above_title and node.tag != "h1"
        if (links := node.css("a[href]")) and _is_navigation(node, links, is_above_title):
            found += [node, *_own_heading(node)] if node.tag in ("ul", "ol") else [node]
    return found


def _is_navigation(node: LexborNode, links: list[LexborNode], is_above_title: bool) -> bool:
    unlinked = text_size(node) - sum(map(text_size, links))
    if unlinked <= MAX_LABEL_CHARACTERS + len(links) and not node.text(strip=True).endswith("."):
        if len(links) > 1 and (all(map(_is_language, links)) or all(map(_is_tag, links))):
            return not node.css_first(HEADINGS)
        if len(links) > 1 and _is_trail(node, links, is_above_title):
            return True
    if unlinked <= len(links) and all(STEP.fullmatch(link.text().strip()) for link in links):
        return True
    if node.tag in ("ul", "ol") and not unlinked and all(map(_jumps, links)):
        return not node.css_first(f"{HEADINGS}, [aria-controls]")
    return _is_menu(node, links)


def _address(link: LexborNode) -> str:
    return link.attrs.get("href") or ""


def _jumps(link: LexborNode) -> bool:
    return _address(link).startswith("#")


def _is_language(link: LexborNode) -> bool:
    # A manual offered in several languages is content.
    is_file = _address(link).lower().endswith((".pdf", ".docx", ".zip"))
    return not is_file and (
        "hreflang" in link.attrs or bool(LANGUAGE.fullmatch(link.text().strip()))
    )


def _is_tag(link: LexborNode) -> bool:
    return link.attrs.get("rel") == "tag" or bool(re.search(r"/tags?/", _address(link)))


def _is_trail(node: LexborNode, links: list[LexborNode], is_above_title: bool) -> bool:
    """Below the title, "Settings > Billing" is more likely an instruction."""
    text = node.text().strip()
    if _has_blocks(node) or len(TRAIL_SEPARATOR.findall(text)) < len(links) - 1:
        return False
    return is_above_title or bool(TRAIL_LABEL.match(text))


def _has_blocks(node: LexborNode) -> bool:
    return any(each != node for each in node.css("p, div"))


def _is_menu(node: LexborNode, links: list[LexborNode]) -> bool:
    """Little else than links to other places on the same site."""
    linked = sum(map(text_size, links))
    if len(links) < 3 or linked < 0.6 * text_size(node):
        return False
    if all(map(_jumps, links)):
        return not node.css_first(f"{HEADINGS}, [aria-controls], p + p")
    if any(_address(link).startswith(("mailto:", "tel:")) for link in links):
        return False
    is_bar = bool(re.search(r"[|>›»·]", node.text())) and not _has_blocks(node)
    is_local = not any(":" in _address(link) for link in links)
    is_bare = linked >= 0.9 * text_size(node)
    return (is_bar or (is_local and is_bare)) and not is_inside(node, "main", "article", "td")


def _own_heading(menu: LexborNode) -> list[LexborNode]:
    """A heading such as "See also" with nothing under it but the menu."""
    before, after = _sibling(menu, "prev"), _sibling(menu, "next")
    is_alone = after is None or after.tag == (before.tag if before else None)
    return [before] if before and before.tag in HEADINGS.split(", ") and is_alone else []


def _sibling(node: LexborNode, direction: str) -> LexborNode | None:
    other = getattr(node, direction)
    while other is not None and not (other.text() or "").strip():
        other = getattr(other, direction)
    return other
