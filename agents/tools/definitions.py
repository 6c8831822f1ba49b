"""Whether a tool, as an admin described it, can be called safely."""

import re
from urllib.parse import parse_qsl, urlsplit

from django.utils.translation import gettext as _

from agents.models import Tool
from agents.tools import placeholders
from agents.tools.arguments import asked_for, is_a_fit_pattern
from agents.tools.wording import RESULT
from inbox.outbox.target_urls import check_url
from tenants.errors import Refused

# What every provider takes as the name of a function or of its argument.
NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")
TAKEN_NAMES = {"search_knowledge", "reply", "handoff_to_human", "offer_choices"}
MAX_PARAMETERS = 10
MAX_EXAMPLES = 30
MAX_EXAMPLE_LENGTH = 300
MAX_TEXT_LENGTH = 2000


def check_tool(tool: Tool) -> None:
    if not NAME.fullmatch(tool.name):
        message = _("Use letters without accents, digits, - and _, as in order_status.")
        raise Refused("invalid", message, "name")
    if tool.name in TAKEN_NAMES:
        raise Refused("invalid", _("The AI has a tool of its own by this name."), "name")
    _check_parameters(tool)
    if tool.server_id is None:
        _check_address(tool)
    if len(tool.examples) > MAX_EXAMPLES or any(
        len(example) > MAX_EXAMPLE_LENGTH for example in tool.examples
    ):
        message = _("There may be %(count)d examples, of %(length)d characters each.")
        limits = {"count": MAX_EXAMPLES, "length": MAX_EXAMPLE_LENGTH}
        raise Refused("invalid", message % limits, "examples")
    known = {each["name"] for each in asked_for(tool)} | set(
        (tool.schema or {}).get("properties", ())
    )
    for field in ("reply_template", "other_reply_template"):
        for name in placeholders.names_in(getattr(tool, field)):
            if name not in known and name.partition(".")[0] != RESULT:
                raise _unknown(name, field)


def _check_parameters(tool: Tool) -> None:
    names = [each["name"] for each in tool.parameters]
    if len(names) > MAX_PARAMETERS and tool.server_id is None:
        message = _("There may be %(limit)d parameters.") % {"limit": MAX_PARAMETERS}
        raise Refused("invalid", message, "parameters")
    for each in tool.parameters:
        name = {"name": each["name"][:64]}
        is_fit = NAME.fullmatch(each["name"]) or tool.server_id
        if not is_fit or each["name"] == RESULT or names.count(each["name"]) > 1:
            message = _("“%(name)s” cannot be a parameter’s name, or is there twice.")
            raise Refused("invalid", message % name, "parameters")
        if not is_a_fit_pattern(each["pattern"]):
            message = _("The pattern of “%(name)s” is not a regular expression that can be used.")
            raise Refused("invalid", message % name, "parameters")


def _check_address(tool: Tool) -> None:
    check_url(tool.url)
    parts = urlsplit(tool.url)
    if "{" in parts.netloc or "#" in tool.url:
        message = _("Values may go in the path or the query, and the address may have no #.")
        raise Refused("invalid", message, "url")
    names = {each["name"] for each in tool.parameters}
    for name, end in re.findall(r"\{([^{}]*)(\}?)", tool.url):
        if not end or name not in names | placeholders.OF_THE_CONTACT:
            raise _unknown(name, "url")
    # With two of one name, most servers take the last, which would be the model's.
    in_the_query = {name.casefold() for name, _value in parse_qsl(parts.query)}
    for name in sorted(names - set(placeholders.names_in(tool.url))):
        if name.casefold() in in_the_query:
            message = _("The address already has “%(name)s” in its query.") % {"name": name}
            raise Refused("invalid", message, "parameters")


def _unknown(name: str, field: str) -> Refused:
    message = _("{%(name)s} is not one of the parameters, nor anything else that can go here.")
    return Refused("invalid", message % {"name": name[:64]}, field)
