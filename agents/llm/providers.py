"""The model behind a setting. An SDK is imported only where it is used."""

from django.conf import settings
from pydantic_ai.models import Model

from agents.local.model import local_model
from agents.work import Work
from tenants.models.model_profile import LOCAL_MODEL
from tenants.models.provider_key import Credentials


def model_for(work: Work) -> Model:
    setting = work.audience.organization.agent_model
    return local_model(work) if setting == LOCAL_MODEL else remote_model(setting)


def remote_model(setting: str, credentials: Credentials | None = None) -> Model:
    provider, _colon, name = setting.partition(":")
    if provider == "gemini":
        from agents.llm.gemini import gemini_model

        return gemini_model(name, credentials)
    from agents.llm.openai import openai_model

    return openai_model(name, credentials)


def warm_up_providers() -> None:
    """Importing an SDK takes seconds, which the first customer should not wait for."""
    if settings.GEMINI_API_KEY:
        remote_model(f"gemini:{settings.GEMINI_MODEL}")
    if settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL:
        remote_model("openai:any")
