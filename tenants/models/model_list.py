"""The models that an admin is offered. Any other can be named."""

from django.conf import settings

from tenants.models.provider_key import Provider

# The first of each is the one that a new key is tested with, unless another is picked.
_NAMES = {
    Provider.GEMINI: ["gemini-3.8-flash", "gemini-3.5-flash-lite", "gemini-4-hydrogen"],
    Provider.OPENAI: ["gpt-6-luna", "gpt-6.1-terra", "gpt-6.2-sol", "gpt-5.4-mini"],
}


def listed_models(provider: Provider, in_use: str) -> list[str]:
    """As values of `agent_model`, with the one in use first if it is this provider's."""
    default = [settings.GEMINI_MODEL] if provider == Provider.GEMINI else []
    prefix = f"{provider.value}:"
    values = [in_use, *(prefix + name for name in (*default, *_NAMES[provider]))]
    return [value for value in dict.fromkeys(values) if value.startswith(prefix)]
