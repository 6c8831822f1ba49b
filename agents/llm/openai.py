"""OpenAI's own models, and the servers that imitate its Chat Completions API."""

import functools
import re
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from openai import AsyncOpenAI
from pydantic_ai.messages import FinishReason, ModelResponse
from pydantic_ai.models import Model
from pydantic_ai.models.openai import (
    OpenAIChatModel,
    OpenAIResponsesModel,
    OpenAIResponsesModelSettings,
)
from pydantic_ai.providers.openai import OpenAIProvider

from retrieval.providers import credentials_for
from tenants.models.provider_key import Credentials

# From GPT-5.6 on, whoever hosts them or passes requests on to them.
REFUSES_TOOLS_IN_CHAT = re.compile(r"gpt-(5\.[6-9]|[6-9])")
# How compatible servers say that a reply is whole, besides OpenAI's own words.
NATURAL_ENDINGS = ("eos", "eos_token", "end_turn", "stop_sequence", "tool_use", "tool_call")


class ChatModel(OpenAIChatModel):
    def _map_finish_reason(self, key: str) -> FinishReason:
        """Any other reason, such as vLLM's `abort` and `repetition`, is a reply that was cut."""
        known = super()._map_finish_reason(key.lower())
        return known or ("stop" if key.lower() in NATURAL_ENDINGS else "error")


class ResponsesModel(OpenAIResponsesModel):
    async def request(self, *args: Any, **kwargs: Any) -> ModelResponse:
        response = await super().request(*args, **kwargs)
        # An incomplete reply whose reason the library does not know arrives with none.
        response.finish_reason = response.finish_reason or "error"
        return response


def openai_model(name: str, credentials: Credentials | None = None) -> Model:
    credentials = credentials or credentials_for("openai")
    return _model(name, credentials, _uses_responses(name, credentials.address))


def _uses_responses(name: str, base_url: str) -> bool:
    if settings.OPENAI_API != "auto":
        return bool(settings.OPENAI_API == "responses")
    is_openai = f".{urlsplit(base_url).hostname}".endswith(".api.openai.com")
    return is_openai or bool(REFUSES_TOOLS_IN_CHAT.match(name))


@functools.lru_cache(maxsize=100)
def _model(name: str, credentials: Credentials, uses_responses: bool) -> Model:
    # The SDK refuses an empty key, which a server of one's own does not need.
    key = credentials.key or "none"
    client = AsyncOpenAI(api_key=key, base_url=credentials.address, max_retries=0)
    if credentials.is_own:  # the SDK has read the installation's from the environment
        client.organization = client.project = None
    provider = OpenAIProvider(openai_client=client)
    if not uses_responses:
        return ChatModel(name, provider=provider)
    # By default OpenAI would keep each conversation, out of erasure's reach.
    unstored = OpenAIResponsesModelSettings(openai_store=False)
    return ResponsesModel(name, provider=provider, settings=unstored)
