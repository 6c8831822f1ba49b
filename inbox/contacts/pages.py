"""The page of the shop's website that a customer writes from. They may have made it up."""

from typing import TypedDict
from urllib.parse import urlsplit

MAX_URL_LENGTH = 2000
MAX_TITLE_LENGTH = 200


class Page(TypedDict):
    url: str
    title: str


def read_page(url: str, title: str) -> Page | None:
    """None unless it is a web address. A login, query or fragment may hold a secret, and goes."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return None
    address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.partition(';')[0]}"
    if parts.scheme not in ("http", "https") or not parts.hostname or len(address) > MAX_URL_LENGTH:
        return None
    return Page(
        url=address, title=" ".join(title[: 2 * MAX_TITLE_LENGTH].split())[:MAX_TITLE_LENGTH]
    )
