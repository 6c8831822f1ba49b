"""Each type of WhatsApp message, as words that an operator and the agent can read."""

from collections.abc import Callable
from urllib.parse import quote

from django.utils.translation import gettext as _

from inbox.channels.whatsapp.interactive import label_of
from tenants.lib.lenient_json import LenientJson

FILES = {"image", "audio", "video", "document", "sticker"}


def of(kind: str, content: LenientJson) -> str:
    if kind in FILES and content["id"].id():
        return content["caption"].text()
    words = WORDINGS[kind](content) if kind in WORDINGS else ""
    # Meta calls a type "unsupported" when its own API cannot carry it, as with a poll.
    name = content["type"].text(40) if kind == "unsupported" else ""
    return words or _("[Unsupported message type: %(type)s]") % {"type": name or kind or "?"}


def file_name(kind: str, content: LenientJson) -> str:
    if kind not in FILES:
        return ""
    return "voice" if content["voice"].value is True else kind


def origin_of(message: LenientJson) -> str:
    ad, product = message["referral"], message["context"]["referred_product"]
    if ad:
        words = [ad[name].text(300) for name in ("headline", "body", "source_url")]
        label = _("[Post]") if ad["source_type"].text() == "post" else _("[Ad]")
        return f"{label} {' · '.join(filter(None, words)) or ad['source_id'].text(100)}"
    if product:
        return _("[Product %(id)s]") % {"id": product["product_retailer_id"].text(100)}
    return ""


def _interactive(content: LenientJson) -> str:
    choice = content[content["type"].text()]
    if label := label_of(choice["id"].text()):
        return label
    return _lines(choice["title"].text(), choice["description"].text()) or _lines(
        choice["body"].text(), choice["response_json"].text()
    )


def _location(place: LenientJson) -> str:
    point = quote(f"{place['latitude'].text(24)},{place['longitude'].text(24)}", safe=",")
    link = f"https://maps.google.com/?q={point}" if place["latitude"] else ""
    return _lines(_("[Location]"), place["name"].text(), place["address"].text(), link)


def _reaction(reaction: LenientJson) -> str:
    emoji = reaction["emoji"].text(40)
    return _("[Reacted with %(emoji)s]") % {"emoji": emoji} if emoji else _("[Removed a reaction]")


def _contacts(cards: LenientJson) -> str:
    details = [
        _lines(
            card["name"]["formatted_name"].text(),
            *(phone["phone"].text() for phone in card["phones"].each()),
            *(email["email"].text() for email in card["emails"].each()),
        )
        for card in cards.each()
    ]
    return _lines(_("[Shared a contact]"), *details)


def _order(order: LenientJson) -> str:
    items = [
        f"{item['quantity'].text()} × {item['product_retailer_id'].text()}"
        f" ({item['currency'].text()} {item['item_price'].text()})"
        for item in order["product_items"].each()
    ]
    return _lines(_("[Order]"), *items, order["text"].text())


def _edit(edit: LenientJson) -> str:
    content = edit["message"][edit["message"]["type"].text()]
    return _lines(_("[Edited a message]"), content["body"].text(), content["caption"].text())


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


WORDINGS: dict[str, Callable[[LenientJson], str]] = {
    "text": lambda text: text["body"].text(),
    "button": lambda button: button["text"].text() or button["payload"].text(),
    "interactive": _interactive,
    "location": _location,
    "reaction": _reaction,
    "contacts": _contacts,
    "order": _order,
    "edit": _edit,
    "revoke": lambda content: _("[Deleted a message]"),
    "request_welcome": lambda content: _("[Opened the chat]"),
    "system": lambda system: system["body"].text(),
}
