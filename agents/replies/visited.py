"""What the page that a message came from is about."""

import re
from urllib.parse import unquote, urlsplit

from agents.turns import Page
from inbox.models import Message
from tenants.lib.text import fold

BETWEEN_PARTS = re.compile(r"\s+(?:[-–—·•»›/]|::)\s+|\s*\|\s*")
MOST_WORDS = 12


def page_of(message: Message) -> Page | None:
    if not message.page:
        return None
    url, title = message.page["url"], message.page["title"]
    address, conversation = urlsplit(url), message.conversation
    names = [conversation.site.name, conversation.organization.name, address.hostname or ""]
    shop = {_letters(name) for name in (*names, *names[-1].split("."))}
    path = address.path.strip("/")
    last_in_path = re.sub(r"\.\w+$|[-_]", " ", unquote(path.rpartition("/")[2]))
    parts = [*BETWEEN_PARTS.split(title), last_in_path] if path else []
    subject = next((part for part in parts if _letters(part) not in {"", *shop}), "")
    return Page(url, title, " ".join(subject.split()[:MOST_WORDS]))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))
