"""A provider's key, the client for Google's API, a request's cost and a failure's cause."""

import functools
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import connection

from tenants.postgres.pool import release_connection

if TYPE_CHECKING:
    from google import genai

    from tenants.models.provider_key import Credentials

SOCKET_TIMEOUT_MS = 60_000
# Gemma, and Gemini before 3, answer 400 to our thinking levels.
TAKES_A_THINKING_LEVEL = re.compile(r"(?:models/)?gemini-(?![12]\.)")


class ModelUnavailable(Exception):
    """A model cannot be fetched, converted or loaded. The message is one line for a person."""


def credentials_for(name: str) -> "Credentials":
    """The own key of the organization in scope, or else the installation's."""
    # Models are converted in a process that has not set Django up.
    from tenants.models.provider_key import KeyFault, Provider, credentials_of

    provider, was_released = Provider(name), connection.connection is None
    credentials = credentials_of(provider)
    if was_released:  # for the slow request that comes next
        release_connection()
    if credentials == KeyFault.MISSING:
        raise ModelUnavailable(
            f"{provider.label} has no key: give one under Provider keys, or set "
            f"{provider.variables}."
        )
    if isinstance(credentials, KeyFault):
        raise ModelUnavailable(f"{provider.label}: {credentials.label}")
    return credentials


def gemini_client(credentials: "Credentials | None" = None) -> "genai.Client":
    return _client(credentials or credentials_for("gemini"))


@functools.lru_cache(maxsize=200)
def _client(credentials: "Credentials") -> "genai.Client":
    from google import genai

    # A redirect would take the key's header along to any address.
    redirects = {"follow_redirects": not credentials.is_own}
    options = genai.types.HttpOptions(
        base_url=credentials.address,
        client_args=redirects,
        async_client_args=redirects,
        api_version=settings.GEMINI_API_VERSION,
        timeout=SOCKET_TIMEOUT_MS,
        # Callers own the retry.
        retry_options=genai.types.HttpRetryOptions(attempts=1),
    )
    return genai.Client(api_key=credentials.key, vertexai=False, http_options=options)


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
    return f"{kind}, HTTP {status}" if (status := status_of(error)) else kind


def is_rate_limit(error: BaseException) -> bool:
    return any(status_of(each) == 429 for each in with_causes(error))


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


def status_of(error: BaseException) -> int | None:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    return status if isinstance(status, int) else None
