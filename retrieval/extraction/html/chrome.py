"""Tells a page's content from its menus, banners and footers."""

import re

from selectolax.lexbor import LexborNode

from retrieval.extraction.html.consent import consent_banners
from retrieval.extraction.html.navigation import is_inside, navigation, text_size

MAIN = "main, [role=main]"
LANDMARKS = (
    "nav, dialog, [role=navigation], [role=banner], [role=contentinfo], [role=search], "
    "[role=menu], [role=menubar], [role=dialog], [role=complementary], "
    "[aria-label*=breadcrumb i], [itemtype$=BreadcrumbList], [typeof=BreadcrumbList]"
)
CHROME_NAME = re.compile(
    r"(?:(?:site|page|main|top|global|primary|side|mobile)[-_]?)?"
    r"(?:nav|navbar|navigation|navegacao|menu|sidebar|breadcrumbs?|toc|pagination|topbar)"
    r"|(?:(?:site|page|main|global)[-_]?)?(?:header|footer|rodape|cabecalho)"
    r"|skip[-_]?(?:link|nav|to[-\w]*)"
    r"|sr-only|visually-hidden|permalink|headerlink|hash-link|(?:social[-_])?share(?:[-_]buttons)?"
    r"|(?:\w+[-_])?bread[-_]?crumbs?(?:[-_]+(?:list|nav|trail|wrapper|container))?|migalhas"
    r"|lang(?:uage)?[-_]?(?:switch(?:er)?|select(?:or)?|picker|menu)|back[-_]?to[-_]?top"
    r"|(?:article|page)[-_]?(?:votes?|feedback)|related[-_]?(?:articles|posts)|pager"
)


def content_of(body: LexborNode, largest_share: float = 0.7) -> LexborNode:
    """Remove the site's furniture from the tree, and return the node that holds the content.

    What holds `largest_share` of the text is taken for content, whatever it is called.
    """
    _remove(body.css("script, style, template"))
    mains = [main for main in body.css(MAIN) if main.text(strip=True)]
    root = mains[0] if len(mains) == 1 else body
    _remove([node for node in root.css(LANDMARKS) if not node.css_first("h1")])
    _remove(consent_banners(root))
    largest = text_size(root) * largest_share
    suspects = [*_named_as_chrome(root), *_margins(root), *navigation(root)]
    # A wrapper may be named for what it sits beside, as in <div class="page sidebar">.
    _remove([node for node in suspects if not node.css_first("h1") and text_size(node) < largest])
    return root


def _remove(nodes: list[LexborNode]) -> None:
    # Only detached, since the list may also hold their descendants.
    for node in nodes:
        node.decompose(recursive=False)


def _named_as_chrome(root: LexborNode) -> list[LexborNode]:
    return [
        node
        for node in root.css(":is(div, ul, ol, p, a, span, td, table):is([class], [id])")
        if any(map(CHROME_NAME.fullmatch, _names(node))) and not _heads_a_section(node)
    ]


def _names(node: LexborNode) -> list[str]:
    return f"{node.id or ''} {node.attrs.get('class') or ''}".lower().split()


def _heads_a_section(node: LexborNode) -> bool:
    """A card or a question is often wrapped in something called "header"."""
    has_heading = node.css_first("h2, h3, h4, h5, h6") or node.text(strip=True).endswith("?")
    return "header" in _names(node) and bool(has_heading)


def _margins(root: LexborNode) -> list[LexborNode]:
    """Headers, footers and asides of the page itself. Those of an article are part of it."""
    return [
        node
        for node in root.css("header, footer, aside")
        if not is_inside(node, "main", "article", "section", "blockquote", "details")
    ]
