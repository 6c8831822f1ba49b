"""The client for Google's API, what a request costs, and what a provider's failure says."""

import functools
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:
    from google import genai

SOCKET_TIMEOUT_MS = 60_000
# Gemma, and Gemini before 3, answer 400 to our thinking levels.
TAKES_A_THINKING_LEVEL = re.compile(r"(?:models/)?gemini-(?![12]\.)")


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


def thinking_config(model: str) -> "genai.types.ThinkingConfigDict | None":
    from google.genai.types import ThinkingLevel

    if settings.GEMINI_THINKING == "default" or not TAKES_A_THINKING_LEVEL.match(model):
        return None
    return {"thinking_level": ThinkingLevel(settings.GEMINI_THINKING.upper())}


def configured_cost(model: str, input_tokens: int, output_tokens: int) -> Decimal | None:
    """In USD, if BALCAO_MODEL_PRICES lists the model."""
    if prices := settings.MODEL_PRICES.get(model):
        return Decimal(input_tokens * prices[0] + output_tokens * prices[1]) / 1_000_000
    return None


def cause_of(error: BaseException) -> str:
    """A service's own error text may echo the request or the key, so only its kind is kept."""
    if isinstance(error, ModelUnavailable):
        return str(error)
    kind = type(error).__name__.removeprefix("_HTTP")
    return f"{kind}, HTTP {status}" if (status := _status_of(error)) else kind


def is_rate_limit(error: BaseException) -> bool:
    return any(_status_of(each) == 429 for each in with_causes(error))


def delay_asked(error: BaseException) -> float:
    """The seconds that the provider asked us to wait, or 0."""
    for each in with_causes(error):
        if in_body := re.search(r"retryDelay['\"]: ['\"](\d+(?:\.\d+)?)s", str(body_of(each))):
            return float(in_body[1])
        if in_header := getattr(each, "retry_after", None):
            return float(in_header)
    return 0


def body_of(error: BaseException) -> object:
    return getattr(error, "body", None) or getattr(error, "details", "")


def with_causes(error: BaseException) -> Iterator[BaseException]:
    """A failed search or embedding wraps the provider's error in ours."""
    yield error
    if error.__cause__:
        yield from with_causes(error.__cause__)


def _status_of(error: BaseException) -> int | None:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    return status if isinstance(status, int) else None
