import functools
from typing import Any

from google import genai
from google.genai.types import FunctionCallingConfigMode
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.providers.google import GoogleProvider

from retrieval.providers import gemini_client, thinking_config
from tenants.models.provider_key import Credentials


class SingleRequestModel(GoogleModel):
    async def _build_content_and_config(self, *args: Any, **kwargs: Any) -> Any:
        contents, config = await super()._build_content_and_config(*args, **kwargs)
        # Otherwise the SDK goes on making billed requests that no step limit sees.
        config["automatic_continuation"] = False
        config["automatic_function_calling"] = {"disable": True}
        # Prose would carry no citation, and a promise of a person in it would call nobody.
        config["tool_config"] = {"function_calling_config": {"mode": FunctionCallingConfigMode.ANY}}
        config["thinking_config"] = thinking_config(self.model_name)
        return contents, config

    async def request(self, *args: Any, **kwargs: Any) -> ModelResponse:
        response = await super().request(*args, **kwargs)
        # Only STOP means a whole reply, but OTHER and unknown reasons arrive as no reason at all.
        response.finish_reason = response.finish_reason or "error"
        return response


def gemini_model(name: str, credentials: Credentials | None = None) -> GoogleModel:
    return _model(name, gemini_client(credentials))


@functools.lru_cache(maxsize=100)
def _model(name: str, client: genai.Client) -> GoogleModel:
    return SingleRequestModel(name, provider=GoogleProvider(client=client))
