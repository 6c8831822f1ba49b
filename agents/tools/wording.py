"""What customers and operators are told about a call, in the active language."""

import re
from collections.abc import Collection
from typing import Any

from django.utils import translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from agents.models import CallStatus, Tool
from agents.tools import placeholders
from agents.tools.results import Call, data_in
from inbox.language import detect_language
from inbox.markup import as_plain_text
from tenants.lib.text import storable

RESULT = "result"
MAX_VALUE_LENGTH = 1000
QUOTE_LENGTH = 200
SENTENCE_END = re.compile(r"(?<=[.!?…]\s)|(?<=\n)")


def reply_about(tool: Tool | None, call: Call) -> str:
    """Empty if it takes a person to say, as when the template cannot word a look-up's result."""
    if call.result.status == CallStatus.NOT_FOUND:
        return not_found(call.arguments.values())
    if call.result.status == CallStatus.NOT_VERIFIED:
        return asking_to_sign_in()
    if call.result.status == CallStatus.NOT_RUN:
        return _("(In a real conversation, %(call)s would be run now.)") % {"call": call.summary}
    if call.result.status != CallStatus.DONE:
        return ""
    if tool and (filled := from_template(tool, call)):
        return filled
    return "" if tool and not tool.writes else _("Done! Your request has been carried out.")


def from_template(tool: Tool, call: Call) -> str:
    """A sentence is left out if the result lacks one of its fields, such as a tracking link."""
    language = translation.get_language()
    is_in_it = detect_language([_prose(tool.other_reply_template)], "") == language
    template = tool.other_reply_template if is_in_it else tool.reply_template
    data = data_in(call.result.text)
    values = {name: _value_of(name, call, data) for name in placeholders.names_in(template)}
    of_the_result = [value for name, value in values.items() if name.partition(".")[0] == RESULT]
    if of_the_result and not any(of_the_result):
        return ""
    whole = [
        sentence
        for sentence in SENTENCE_END.split(template)
        if all(values[name] for name in placeholders.names_in(sentence))
    ]
    return placeholders.fill("".join(whole), values.__getitem__).strip()


def asking_to_sign_in() -> str:
    return _(
        "For that I need to know who you are. Please sign in to your account on our site and "
        "write here again, or ask to talk to a person."
    )


def summary_of(call: Call) -> str:
    """Why a person is needed."""
    result = call.result
    summaries = {
        CallStatus.AWAITING: _("The customer asks for %(call)s, which needs your approval."),
        CallStatus.FAILED: _("%(call)s failed: %(problem)s."),
        CallStatus.UNKNOWN: _(
            "%(call)s may or may not have been done: %(problem)s. Check in the shop."
        ),
        CallStatus.NOT_VERIFIED: _("The customer asks for %(call)s, but is not verified."),
        CallStatus.NOT_FOUND: _("%(call)s found nothing."),
        CallStatus.REJECTED: _("%(call)s was rejected."),
        CallStatus.DONE: _("%(call)s answered with none of the fields that its reply names."),
    }
    summary = summaries[result.status] % {"call": call.summary, "problem": result.problem}
    if not result.text:
        return summary
    said = Truncator(" ".join(result.text.split())).chars(QUOTE_LENGTH)
    return f"{summary} " + _("The shop said: “%(text)s”") % {"text": said}


def not_found(values: Collection[Any]) -> str:
    if not values:
        return _("I looked, and found nothing. If that seems wrong, ask to talk to a person.")
    given = as_plain_text(", ".join(map(str, values)))
    return _(
        "I found nothing for “%(values)s”. Please check it and write it again, or ask to talk to "
        "a person."
    ) % {"values": given}


def _prose(template: str) -> str:
    return placeholders.fill(template, lambda name: "")


def _value_of(name: str, call: Call, data: Any) -> str:
    first, *path = name.split(".")
    if first != RESULT:
        return as_plain_text(str(call.arguments.get(name, "")))
    for step in path:
        if isinstance(data, list) and not step.isdecimal():  # a search's first match
            data = data[0] if data else None
        if isinstance(data, list) and step.isdecimal():
            data = data[int(step)] if int(step) < len(data) else None
        else:
            data = data.get(step) if isinstance(data, dict) else None
    # A link stays a link, but cannot hide behind other words.
    return Truncator(storable(_in_words(data))).chars(MAX_VALUE_LENGTH).replace("](", "] (")


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, list):
        return ", ".join(_in_words(each) for each in value if not isinstance(each, list | dict))
    return "" if value is None or isinstance(value, dict) else " ".join(str(value).split())
