"""What a tool may be given. A model or a customer chose it, so none of it is trusted."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

import regex
from django.utils.translation import gettext as _
from jsonschema import Draft202012Validator, ValidationError, validators
from referencing import Registry
from referencing.exceptions import Unresolvable

from agents.models import Tool
from agents.tools.headers import headers_of
from agents.tools.placeholders import detail_named_by, details_in, names_in
from tenants.errors import Refused
from tenants.lib.text import storable

MAX_LENGTH = 2000  # of all the arguments, as JSON
MAX_PATTERN_LENGTH = 500
MOST_REPEATS = 100_000
PATTERN_SECONDS = 0.05
# Escaping is not enough in a path: many servers unescape it first, and only then split it.
LEAVES_ITS_SEGMENT = re.compile(r"[/\\%?#;]|^[.\s]*$")
CLIMBS = re.compile(r"(?:^|[/\\])\.\.(?:[/\\;]|$)")
NUMBERS = {"integer": r"-?[0-9]{1,18}", "number": r"-?[0-9]{1,18}(\.[0-9]{1,9})?"}


@lru_cache(maxsize=500)
def is_a_fit_pattern(pattern: str) -> bool:
    # The library unrolls counted repeats, so `(a{9999}){9999}` would take its time and memory.
    counts = [max(1, int(count)) for count in re.findall(r"\{(\d+)", pattern[:MAX_PATTERN_LENGTH])]
    repeats = math.prod(sorted(counts)[-pattern.count(")") - 1 :])
    try:
        return (
            len(pattern) <= MAX_PATTERN_LENGTH
            and repeats <= MOST_REPEATS
            and bool(regex.compile(pattern))
        )
    except (regex.error, OverflowError, ValueError):
        return False


def matches(pattern: str, value: str, *, anywhere: bool = False) -> bool:
    find = regex.search if anywhere else regex.fullmatch
    try:
        return is_a_fit_pattern(pattern) and bool(find(pattern, value, timeout=PATTERN_SECONDS))
    except TimeoutError:
        return False


def asked_for(tool: Tool) -> list[dict[str, str]]:
    """The parameters that come from the conversation."""
    return [each for each in tool.parameters if not detail_named_by(each["name"])]


def schema_for_a_model(tool: Tool) -> dict[str, Any]:
    schema = _schema_of(tool)
    open_to_it = {
        name: each for name, each in schema["properties"].items() if not detail_named_by(name)
    }
    required = [name for name in schema.get("required", []) if name in open_to_it]
    return schema | {"properties": open_to_it, "required": required}


def details_needed(tool: Tool) -> set[str]:
    """Which of the contact's `external_id`, `phone` and `email` the call cannot go without."""
    texts = [tool.url, *headers_of(tool).values()]
    return details_in(" ".join(texts)) | set(_customer_arguments(tool).values())


def with_customer(
    tool: Tool, arguments: dict[str, Any], customer: dict[str, str]
) -> dict[str, Any]:
    ours = {name: customer[detail] for name, detail in _customer_arguments(tool).items()}
    return arguments | {name: _typed(tool, name, value) for name, value in ours.items()}


def checked(tool: Tool, given: dict[str, Any]) -> dict[str, Any]:
    """The arguments as the tool takes them, or a refusal that says what is wrong."""
    schema = schema_for_a_model(tool)
    if len(json.dumps(given, ensure_ascii=False)) > MAX_LENGTH:
        raise _refusal(_("The arguments are too long."))
    for name in sorted(given.keys() - schema["properties"].keys()):
        raise _refusal(_("There is no parameter “%(name)s”.") % {"name": storable(name)[:64]})
    arguments = {
        name: _typed(tool, name, value) for name, value in given.items() if value not in (None, "")
    }
    for name in schema["required"]:
        if name not in arguments:
            raise _refusal(_("“%(name)s” is missing.") % {"name": name})
    for name, value in arguments.items():
        if not _is_allowed(tool, name, value):
            raise _refusal(_("“%(name)s” does not have the expected form.") % {"name": name})
    if not _fits(schema, arguments):
        raise _refusal(_("The arguments do not fit the tool’s schema."))
    return arguments


def names_no_other_number(text: str, values: Iterable[Any]) -> bool:
    given = " ".join(map(str, values))
    return set(re.findall(r"\d+", text)) <= set(re.findall(r"\d+", given))


def _schema_of(tool: Tool) -> dict[str, Any]:
    if tool.schema is not None:
        return {"properties": {}} | tool.schema
    properties = {
        each["name"]: {"type": "string", "description": _described(each)}
        for each in tool.parameters
    }
    return {"type": "object", "properties": properties, "required": list(properties)}


def _described(parameter: dict[str, str]) -> str:
    form = f" (matching {parameter['pattern']})" if parameter["pattern"] else ""
    return parameter["description"] + form


def _customer_arguments(tool: Tool) -> dict[str, str]:
    named = {name: detail_named_by(name) for name in _schema_of(tool)["properties"]}
    return {name: detail for name, detail in named.items() if detail}


def _typed(tool: Tool, name: str, value: Any) -> Any:
    """Models send 123 for "123", and forms the reverse."""
    declared = _schema_of(tool)["properties"][name]
    kind = str(declared.get("type")) if isinstance(declared, dict) else ""
    if kind == "string" and type(value) is int:
        return str(value)
    if not isinstance(value, str):
        return value
    text = value.strip()
    if kind in NUMBERS and re.fullmatch(NUMBERS[kind], text):
        return float(text) if "." in text else int(text)
    return {"true": True, "false": False}.get(text, text) if kind == "boolean" else text


def _is_allowed(tool: Tool, name: str, value: Any) -> bool:
    if any(CLIMBS.search(text) or text != storable(text) for text in _texts_in(value)):
        return False
    if name in names_in(urlsplit(tool.url).path) and LEAVES_ITS_SEGMENT.search(str(value)):
        return False
    pattern = next((each["pattern"] for each in tool.parameters if each["name"] == name), "")
    return not pattern or matches(pattern, str(value))


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts_in(each)


def _timed_pattern(validator: Any, pattern: str, value: Any, schema: Any) -> Iterator[Exception]:
    if isinstance(value, str) and not matches(pattern, value, anywhere=True):
        yield ValidationError("pattern")


_Validator = validators.extend(Draft202012Validator, {"pattern": _timed_pattern})


def _fits(schema: dict[str, Any], arguments: dict[str, Any]) -> bool:
    try:
        # With an empty registry, a `$ref` to another server is not fetched.
        return bool(_Validator(schema, registry=Registry()).is_valid(arguments))
    except (Unresolvable, RecursionError):
        return False


def _refusal(message: str) -> Refused:
    return Refused("invalid", message, "arguments")
