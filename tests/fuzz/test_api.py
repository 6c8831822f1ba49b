"""schemathesis against /api/schema/ as each role. FUZZ_EXAMPLES and FUZZ_SEED make a longer run."""

import os
import re
import socket
from collections import Counter

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from jsonschema import Draft4Validator
from schemathesis.config import SchemathesisConfig
from schemathesis.core.parameters import ParameterLocation
from schemathesis.engine import events, from_schema

from tenants.api.request_schema import BLANK
from tenants.lib.text import storable
from tests.fuzz.seeding import Seeds
from tests.inbox.whatsapp.conftest import meta  # noqa: F401
from tests.tenants.routes import API_ROUTES

pytestmark = pytest.mark.exhaustive

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 0))
QUICK_EXAMPLES = 5
# Generated bodies are well formed, yet name labels that do not exist or snooze until the past.
LEFT_OUT = ["positive_data_acceptance"]
ROLES = ["client", "operator", "admin"]
ALLOWED = {
    role: [route for route in API_ROUTES if route[2] in ROLES[: rank + 1]]
    for rank, role in enumerate(ROLES)
}
LEAST_REACHED = 0.85
JSON, FORM = "application/json", "multipart/form-data"


@pytest.fixture
def names_looked_up(monkeypatch):
    """Fails any look-up but loopback's, so that a generated address leads nowhere."""
    names, look_up = [], socket.getaddrinfo

    def guarded(host, *args, **kwargs):
        if host != "127.0.0.1":
            names.append(host)
            raise socket.gaierror(f"a test looked up {host!r}")
        return look_up(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    return names


@pytest.fixture
def seeds(acme, meta, settings):  # noqa: F811
    settings.API_RATE = "1000000/minute"
    seeds = Seeds(acme, meta)

    @schemathesis.hook
    def before_call(context, case, kwargs):
        seeds.fill_in(case)

    yield seeds
    schemathesis.hooks.unregister(before_call)


@pytest.mark.parametrize("role", ROLES)
def test_no_request_breaks_the_api_or_its_schema(names_looked_up, seeds, role):
    schema = load_schema(role, seeds.key_of(role))

    statuses, problems = Counter(), []
    for event in from_schema(schema).execute():
        if isinstance(event, events.NonFatalError):
            problems.append(f"{event.label}: {event.info.format()}")
        elif isinstance(event, events.FatalError):
            raise event.exception
        elif isinstance(event, events.ScenarioFinished):
            problems += failures_in(event.recorder)
            statuses.update(answers_in(event.recorder))

    by_status = Counter(status for _operation, status in statuses.elements())
    print(f"\n{role}: {statuses.total()} requests, {dict(sorted(by_status.items()))}")
    assert not problems, "\n\n".join(problems)
    reached = {operation for operation, status in statuses if status < 300}
    print(f"{len(reached)} of {len(ALLOWED[role])} allowed operations succeeded at least once")
    assert len(reached) >= LEAST_REACHED * len(ALLOWED[role])
    assert not names_looked_up


def load_schema(role, key):
    phases = {name: {"enabled": bool(EXAMPLES)} for name in ("coverage", "stateful")}
    config = {
        "seed": int(os.environ.get("FUZZ_SEED", 1)),
        "headers": {"Authorization": f"Bearer {key}"},
        "continue-on-failure": True,
        "suppress-health-check": ["all"],
        "checks": {name: {"enabled": False} for name in LEFT_OUT},
        "phases": phases,
        "generation": {
            "max-examples": EXAMPLES or QUICK_EXAMPLES,
            "database": "none",
            "no-shrink": True,
        },
    }
    # What the role may not do is refused before anything in the request is read.
    if refused := [name_pattern(*route[:2]) for route in API_ROUTES if route not in ALLOWED[role]]:
        once = {"max-examples": EXAMPLES or 1}
        config["operations"] = [{"include-name-regex": "|".join(refused), "generation": once}]
    return schemathesis.openapi.from_wsgi(
        "/api/schema/?format=json",
        get_wsgi_application(),
        config=SchemathesisConfig.from_dict(config),
    )


def name_pattern(method, route):
    path = re.sub(r"{\w+}", "[{][a-z_]+[}]", route)
    return f"^{method} /api/v1/{path}/?$"


def failures_in(recorder):
    found = {
        (check.name, check.failure_info.failure.title): check.failure_info
        for id, checks in recorder.checks.items()
        for check in checks
        if check.failure_info and not is_tolerated(check, recorder.cases[id].value)
    }
    return [
        f"{recorder.label}: {title}\n{info.failure.message[:600]}\n{info.code_sample[:2000]}"
        for (_check, title), info in found.items()
    ]


def is_tolerated(check, case):
    """The API takes "5" for 5 and the like, as docs/api.md says and the schema does not."""
    if check.name == "ensure_resource_availability":
        return case.path.endswith("/saved-replies/{id}/file")  # one need not have a file
    if check.name != "negative_data_rejection" or case.media_type not in (JSON, FORM):
        return False
    body = case.operation.definition.raw["requestBody"]["content"][case.media_type]["schema"]
    components = case.operation.schema.raw_schema["components"]
    errors = list(Draft4Validator(body | {"components": components}).iter_errors(case.body))
    if not errors:  # it may have broken one of the alternatives, and met another
        broken = {part for part, info in case.meta.components.items() if info.mode.is_negative}
        return "anyOf" in body and broken == {ParameterLocation.BODY}
    if case.media_type == FORM:
        return all(map(is_fine_in_a_form, errors))
    return any(map(is_misspelt_scalar, errors))


def is_fine_in_a_form(error):
    """A form sends a value of any type as text. A body with no fields in it is an empty form."""
    if error.validator == "anyOf":
        return any(
            all(is_fine_in_a_form(each) for each in error.context if each.schema_path[0] == index)
            for index, choice in enumerate(error.validator_value)
            if choice != BLANK
        )
    if error.instance == "":  # as Werkzeug writes a blank field, Django does not see it at all
        return True
    if error.validator == "maxLength":  # text is cleaned before it is measured
        return len(storable(error.instance)) <= error.validator_value
    return error.validator == "type"


def is_misspelt_scalar(error):
    if error.validator == "type" and error.validator_value not in ("array", "object"):
        return isinstance(error.instance, str | int | float)
    return any(map(is_misspelt_scalar, error.context))


def answers_in(recorder):
    return [
        (recorder.cases[id].value.operation.label, interaction.response.status_code)
        for id, interaction in recorder.interactions.items()
        if interaction.response
    ]
