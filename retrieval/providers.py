"""The client for Google's API, and describing a model's failure without repeating the request."""

import functools
from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:
    from google import genai

SOCKET_TIMEOUT_MS = 60_000


class ModelUnavailable(Exception):
    """A model cannot be fetched, converted or loaded. The message is one line for a person."""


def gemini_client() -> "genai.Client":
    if not settings.GEMINI_API_KEY:
        raise ModelUnavailable("GEMINI_API_KEY is not set.")
    return _client(settings.GEMINI_API_KEY, settings.GEMINI_BASE_URL)


@functools.cache
def _client(api_key: str, base_url: str) -> "genai.Client":
    from google import genai

    options = genai.types.HttpOptions(
        base_url=base_url or None,
        api_version=settings.GEMINI_API_VERSION,
        timeout=SOCKET_TIMEOUT_MS,
        # Callers own the retry.
        retry_options=genai.types.HttpRetryOptions(attempts=1),
    )
    return genai.Client(api_key=api_key, vertexai=False, http_options=options)


def cause_of(error: BaseException) -> str:
    """A service's own error text may echo the request or the key, so only its kind is kept."""
    if isinstance(error, ModelUnavailable):
        return str(error)
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    kind = type(error).__name__.removeprefix("_HTTP")
    return f"{kind}, HTTP {status}" if isinstance(status, int) else kind
