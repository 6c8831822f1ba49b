"""The approved templates that can be filled in with words and one file."""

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
BUTTONS = {"QUICK_REPLY", "URL", "PHONE_NUMBER", "COPY_CODE"}
FILE_HEADERS = {"IMAGE", "VIDEO", "DOCUMENT"}
PLACE = ("latitude", "longitude", "name", "address")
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


def to_send(template: dict[str, Any], uploaded: dict[str, Any] | None = None) -> dict[str, Any]:
    """`uploaded` is the header's file, if the operator gave one and not a link."""
    components = [
        *_header_without_text(template, uploaded),
        *(
            {"type": kind, "parameters": [_parameter(template, *blank) for blank in blanks]}
            for kind, blanks in template["sections"]
            if blanks
        ),
        *(_button(template, *button) for button in template.get("buttons", ())),
    ]
    content = {"name": template["name"], "language": {"code": template["language"]}}
    return content | ({"components": components} if components else {})


def _header_without_text(
    template: dict[str, Any], uploaded: dict[str, Any] | None
) -> list[dict[str, Any]]:
    values = template["values"]
    if kind := template.get("header_file"):
        content = uploaded or {"link": values[template["file_blank"]]}
    elif template.get("header_place"):
        kind, content = "location", {name: values[HEADER_PREFIX + name] for name in PLACE}
    else:
        return []
    return [{"type": "header", "parameters": [{"type": kind, kind: content}]}]


def _button(template: dict[str, Any], blank: str, index: int, kind: str) -> dict[str, Any]:
    value = template["values"][blank]
    if kind == "url":
        parameter = {"type": "text", "text": quote(value, safe="/%?=&")}
    else:
        parameter = {"type": "coupon_code", "coupon_code": value}
    return {"type": "button", "sub_type": kind, "index": str(index), "parameters": [parameter]}


def _parameter(template: dict[str, Any], ours: str, theirs: str) -> dict[str, str]:
    named = {} if theirs.isdecimal() else {"parameter_name": theirs}
    return {"type": "text", "text": template["values"][ours], **named}


def _is_usable(template: LenientJson) -> bool:
    components = template["components"].each()
    return template["status"].text() == "APPROVED" and all(map(_can_be_filled_in, components))


def _can_be_filled_in(component: LenientJson) -> bool:
    kind = component["type"].text().upper()
    if kind == "BUTTONS":
        return all(button["type"].text() in BUTTONS for button in component["buttons"].each())
    if kind == "HEADER":
        return component["format"].text() in {"TEXT", "LOCATION", *FILE_HEADERS}
    return kind in ("BODY", "FOOTER")


def _described(template: LenientJson) -> dict[str, Any]:
    parts = LenientJson(
        {one["type"].text().lower(): one.value for one in template["components"].each()}
    )
    header, body, footer = (parts[name]["text"].text() for name in ("header", "body", "footer"))
    sections = [("header", _blanks(header, HEADER_PREFIX)), ("body", _blanks(body, ""))]
    header_format = parts["header"]["format"].text()
    header_file = header_format.lower() if header_format in FILE_HEADERS else ""
    file_blank = header_file and HEADER_PREFIX + header_file
    place = [HEADER_PREFIX + name for name in PLACE] if header_format == "LOCATION" else []
    buttons, button_lines = _buttons(parts["buttons"]["buttons"].each())
    shown = [
        BLANK.sub(r"{{" + HEADER_PREFIX + r"\1}}", header),
        ", ".join(f"{{{{{blank}}}}}" for blank in place[2:]),
        BLANK.sub(r"{{\1}}", body),
        BLANK.sub(r"\1", footer),
        *button_lines,
    ]
    in_text = [ours for _kind, blanks in sections for ours, _theirs in blanks]
    return {
        "name": template["name"].text(),
        "language": template["language"].text(),
        "text": "\n\n".join(filter(None, shown)),
        "blanks": [*filter(None, [file_blank]), *place, *in_text, *(each[0] for each in buttons)],
        "file_blank": file_blank,
        "header_file": header_file,
        "header_place": bool(place),
        "sections": sections,
        "buttons": buttons,
    }


def _buttons(buttons: list[LenientJson]) -> tuple[list[tuple[str, int, str]], list[str]]:
    """The blank, position and type of those that take a value, and a line to show for each."""
    found, lines = [], []
    for index, button in enumerate(buttons):
        blank, url = f"button_{index + 1}", button["url"].text()
        mark = f"{{{{{blank}}}}}"
        if button["type"].text() == "COPY_CODE" or BLANK.search(url):
            found.append((blank, index, button["type"].text().lower()))
            label = BLANK.sub(r"\1", button["text"].text())
            lines.append(f"{label} {BLANK.sub(mark, url) or mark}".strip())
    return found, lines


def _blanks(text: str, prefix: str) -> list[tuple[str, str]]:
    names = list(dict.fromkeys(BLANK.findall(text)))
    if all(name.isdecimal() for name in names):
        names.sort(key=int)
    return [(prefix + name, name) for name in names]
