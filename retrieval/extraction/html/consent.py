"""Finds the banners that ask for consent to cookies."""

import re

from selectolax.lexbor import LexborNode

from retrieval.extraction.html.navigation import HEADINGS, text_size

_SUBJECT = r"(?:cookies?|lgpd|gdpr|rgpd|consent(?:imento)?|privacy|privacidade)"
_BOX = r"(?:banner|bar|barra|popup|pop-up|modal|dialog|overlay|toast)"
_MESSAGE = r"(?:notice|consent|alert|alerta|aviso|warning|message|msg|notification|accept|box)"
NAME = re.compile(
    rf"(?!(?:has|no|with|show)[-_])(?:.*{_SUBJECT}.*{_BOX}|.*{_BOX}.*{_SUBJECT}"
    rf"|.*(?:cookies?|lgpd|gdpr)[-_]*{_MESSAGE}|{_MESSAGE}[-_]*(?:de[-_])?(?:cookies?|lgpd)"
    r"|onetrust-|cky-(?:consent|modal)|cli-modal|cookie-law-info|cc-(?:window|banner)"
    r"|iubenda-cs|didomi-|usercentrics|truste-consent|osano-cm|qc-cmp|cookiescript_injected)"
)
SUBJECT = re.compile(r"cookie|lgpd|gdpr|rgpd|priva[ct]|consent", re.IGNORECASE)
POLICY = re.compile(r"policy|pol[ií]tica", re.IGNORECASE)
# A bakery's "cookie-bar" speaks of none of these.
WORDING = re.compile(
    r"priva[ct]|consent|accept|aceit|agree|concord|brows|naveg|experi|site|we use|usamos|utiliz",
    re.IGNORECASE,
)


def consent_banners(root: LexborNode) -> list[LexborNode]:
    """Some hold more text than the page does, so as a rule their size says nothing."""
    named = [
        node
        for node in root.css(":is(div, section, aside, form, p):is([class], [id])")
        if any(map(NAME.match, f"{node.id or ''} {node.attrs.get('class') or ''}".lower().split()))
        and not node.css_first("h1, main, article")
        and WORDING.search(node.text())
    ]
    if not named or not _is_the_policy(root):
        return named
    # The policy itself, and its sections, may be named as a banner is.
    size = text_size(root)
    return [
        node
        for node in named
        if text_size(node) < size / 2
        and (node.css_first("button, [role=button]") or not node.css_first(HEADINGS))
    ]


def _is_the_policy(root: LexborNode) -> bool:
    """A lesser heading may be a banner's own, such as "We value your privacy"."""
    names = [each.text() for each in root.parser.css("title, h1")]
    first = root.css_first(f"h1, {HEADINGS}")
    if first and POLICY.search(first.text()):
        names.append(first.text())
    return any(map(SUBJECT.search, names))
