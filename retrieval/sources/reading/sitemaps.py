"""The addresses in a sitemap. Shops' are often not well-formed XML, so no XML parser reads them."""

import re
from xml.sax.saxutils import unescape

LOCATION = re.compile(r"<(?!image:|video:)(?:\w{1,20}:)?loc>\s*+(?:<!\[CDATA\[)?([^<>]{1,2100})")
ROOT = re.compile(r"<(?:\w{1,20}:)?(urlset|sitemapindex)\b")
ENTITIES = {"&apos;": "'", "&quot;": '"', "&#038;": "&", "&#38;": "&"}
MAX_ADDRESSES = 50_000  # the protocol's own limit


def read_sitemap(body: bytes) -> tuple[list[str], bool] | None:
    """Its addresses, and whether they are further sitemaps. None if it is no sitemap."""
    text = body.decode("utf-8-sig", errors="replace")
    if root := ROOT.search(text):
        found = LOCATION.findall(text)[:MAX_ADDRESSES]
        addresses = [unescape(each.strip().removesuffix("]]"), ENTITIES) for each in found]
        return addresses, root[1] == "sitemapindex"
    if text.lstrip().startswith("http"):  # the plain form, with an address on each line
        return text.split(maxsplit=MAX_ADDRESSES)[:MAX_ADDRESSES], False
    return None
