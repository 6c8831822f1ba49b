import functools

from django.conf import settings
from openai import AsyncOpenAI
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from retrieval.providers import ModelUnavailable


def openai_model(name: str) -> OpenAIChatModel:
    if not (settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL):
        raise ModelUnavailable("Neither OPENAI_API_KEY nor OPENAI_BASE_URL is set.")
    return _model(name, settings.OPENAI_API_KEY, settings.OPENAI_BASE_URL)


@functools.lru_cache(maxsize=100)
def _model(name: str, api_key: str, base_url: str) -> OpenAIChatModel:
    # The SDK refuses an empty key, which a server of one's own does not need.
    client = AsyncOpenAI(api_key=api_key or "none", base_url=base_url or None, max_retries=0)
    return OpenAIChatModel(name, provider=OpenAIProvider(openai_client=client))
