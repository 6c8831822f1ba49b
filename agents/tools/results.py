"""What came of a call, bounded and with no secret in it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from agents.models import CallStatus
from tenants.lib import http
from tenants.lib.text import storable

MAX_BYTES = 256_000
MAX_CHARACTERS = 6000
HIDDEN = "[secret]"
# After these, a person takes the conversation.
NEED_A_PERSON = (CallStatus.AWAITING, CallStatus.FAILED, CallStatus.UNKNOWN)


@dataclass(frozen=True)
class Result:
    status: CallStatus
    text: str = ""  # the shop's own words, which are not to be trusted
    problem: str = ""  # ours, for operators
    is_outage: bool = False  # the shop's server failed, and not just this call


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: dict[str, Any]
    result: Result
    customer: dict[str, str] = field(default_factory=dict)

    @property
    def summary(self) -> str:
        return summary(self.tool, self.arguments)


def summary(tool: str, arguments: dict[str, Any]) -> str:
    given = ", ".join(f"{name}: {value}" for name, value in arguments.items())
    return f"{tool} ({given})" if given else tool


def data_in(text: str) -> Any:
    """Text that is not JSON is its own value."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def cleaned(text: str, secrets: list[str]) -> str:
    """JSON is written again, which undoes escapes that would hide a secret or break a link."""

    def without_secrets(part: str) -> str:
        for secret in secrets:
            part = part.replace(secret, HIDDEN)
        return storable(part)

    try:
        data = with_texts_changed(data_in(text), without_secrets)
        return data.strip() if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
    except RecursionError:
        return without_secrets(text)


def with_texts_changed(data: Any, change: Callable[[str], str]) -> Any:
    if isinstance(data, dict):
        return {change(name): with_texts_changed(each, change) for name, each in data.items()}
    if isinstance(data, list):
        return [with_texts_changed(each, change) for each in data]
    return change(data) if isinstance(data, str) else data


def is_empty(data: Any) -> bool:
    """As a search that finds nothing answers: `[]`, or `{"orders": [], "total": 0}`."""
    if isinstance(data, dict):
        return all(each in (None, [], 0) for each in data.values()) and (
            not data or [] in data.values()
        )
    return data in ("", None, [])


def bounded(text: str) -> str:
    return text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}…"


def unreached(error: Exception, *, is_a_write: bool) -> Result:
    """A write that may have arrived is neither done nor failed."""
    problems = {
        http.PrivateAddress: _("its address is not on the public internet"),
        http.BadCertificate: _("its certificate is not valid"),
        http.NotConnected: _("the shop could not be reached"),
        http.TooLong: _("the shop’s answer was too long"),
    }
    problem = problems.get(type(error), _("the shop did not answer in time"))
    is_in_doubt = is_a_write and not isinstance(error, http.NotConnected)
    status = CallStatus.UNKNOWN if is_in_doubt else CallStatus.FAILED
    return Result(status, problem=problem, is_outage=not isinstance(error, http.TooLong))
