"""Tests a key with one small request, made as the agent's are.

Listing the models would prove less: some gateways list them for any key, and an account with no
credit lists them too.
"""

import re

from django.utils.translation import gettext as _
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelRequest
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from agents.llm.event_loop import wait_for
from agents.llm.providers import remote_model
from agents.replies.failures import explain
from tenants.errors import Refused
from tenants.models.provider_key import Credentials

SECONDS = 20
PROMPT = "This is a test of the connection. Call `reply` with the text OK."
REPLY = ToolDefinition(
    name="reply",
    description="Sends your answer.",
    parameters_json_schema={"type": "object", "properties": {"text": {"type": "string"}}},
)


def probe(model: str, credentials: Credentials) -> None:
    request = model_request(
        remote_model(model, credentials),
        [ModelRequest.user_text_prompt(PROMPT)],
        model_request_parameters=ModelRequestParameters(function_tools=[REPLY]),
    )
    try:
        wait_for(request, SECONDS)
    except Exception as error:  # the SDKs', their HTTP client's and JSON's share no base
        raise _refusal(error, credentials.key) from None


def _refusal(error: Exception, key: str) -> Refused:
    if isinstance(error, TimeoutError):
        return Refused("unreachable", _("The provider did not answer in time. Try again."))
    status, said = getattr(error, "status_code", None), explain(error, key)
    # Google answers a bad key with a 400.
    if status in (401, 403) or (status == 400 and re.search(r"api.key", said, re.I)):
        verdict = _("The provider refused this key. Check that you copied all of it.")
    elif status == 404:
        verdict = _("The provider has no such model for this key. Pick another.")
    elif status in (402, 429):
        verdict = _("This key’s account is out of credit or over its limit.")
    elif status and status < 500:
        verdict = _("The provider refused the test request.")
    else:
        verdict = _("The provider could not be reached, or failed. Try again.")
    detail = re.sub(r"^\w+, (?=HTTP)", "", said)  # a library's class name tells an admin nothing
    return Refused("key_not_working", f"{verdict} ({detail})")
