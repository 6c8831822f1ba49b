"""The approved templates that can be filled in with text alone."""

import re
from typing import Any
from urllib.parse import quote, urlencode

from inbox.channels.adapter import CallFailed, Credentials
from inbox.channels.whatsapp import graph
from inbox.models import Delivery
from inbox.outbox.outcomes import Problem
from tenants.lib.lenient_json import LenientJson

BLANK = re.compile(r"\{\{\s*(\w+)\s*\}\}")
# A header numbers its blank from 1, as the body does.
HEADER_PREFIX = "header_"
FIXED_BUTTONS = {"QUICK_REPLY", "URL", "PHONE_NUMBER"}
PAGE_SIZE = 100
MAX_PAGES = 5


def fetch(credentials: Credentials) -> list[dict[str, Any]]:
    found: list[LenientJson] = []
    query = {"status": "APPROVED", "limit": str(PAGE_SIZE)}
    path = f"{quote(credentials.parent_id, safe='')}/message_templates"
    for _page in range(MAX_PAGES):
        page = graph.get(credentials, f"{path}?{urlencode(query)}")
        if not page["data"]:
            raise CallFailed(Delivery.PENDING, Problem.OUTAGE)
        found += page["data"].each()
        if not page["paging"]["next"]:
            break
        query["after"] = page["paging"]["cursors"]["after"].text()
    usable = [_described(template) for template in found if _is_usable(template)]
    return sorted(usable, key=lambda template: (template["name"], template["language"]))


def to_send(template: dict[str, Any]) -> dict[str, Any]:
    components = [
        {"type": kind, "parameters": [_parameter(template, *blank) for blank in blanks]}
        for kind, blanks in template["sections"]
        if blanks
    ]
    content = {"name": template["name"], "language": {"code": template["language"]}}
    return content | ({"components": components} if components else {})


def _parameter(template: dict[str, Any], ours: str, theirs: str) -> dict[str, str]:
    named = {} if theirs.isdecimal() else {"parameter_name": theirs}
    return {"type": "text", "text": template["values"][ours], **named}


def _is_usable(template: LenientJson) -> bool:
    components = template["components"].each()
    return template["status"].text() == "APPROVED" and all(map(_needs_only_text, components))


def _needs_only_text(component: LenientJson) -> bool:
    kind = component["type"].text().upper()
    if kind == "BUTTONS":
        return all(
            button["type"].text() in FIXED_BUTTONS and not BLANK.search(button["url"].text())
            for button in component["buttons"].each()
        )
    return kind in ("BODY", "FOOTER") or (kind == "HEADER" and component["format"].text() == "TEXT")


def _described(template: LenientJson) -> dict[str, Any]:
    texts = {
        one["type"].text().lower(): one["text"].text() for one in template["components"].each()
    }
    header, body = texts.get("header", ""), texts.get("body", "")
    sections = [("header", _blanks(header, HEADER_PREFIX)), ("body", _blanks(body, ""))]
    shown = [
        BLANK.sub(r"{{" + HEADER_PREFIX + r"\1}}", header),
        BLANK.sub(r"{{\1}}", body),
        BLANK.sub(r"\1", texts.get("footer", "")),
    ]
    return {
        "name": template["name"].text(),
        "language": template["language"].text(),
        "text": "\n\n".join(filter(None, shown)),
        "blanks": [ours for _kind, blanks in sections for ours, _theirs in blanks],
        "sections": sections,
    }


def _blanks(text: str, prefix: str) -> list[tuple[str, str]]:
    names = list(dict.fromkeys(BLANK.findall(text)))
    if all(name.isdecimal() for name in names):
        names.sort(key=int)
    return [(prefix + name, name) for name in names]
