"""Rules on a change of settings that depend on who makes it, or on this installation."""

from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from tenants.access import require_classifications, require_every_site
from tenants.errors import Refused
from tenants.models import Grant, RagBackend


def check_settings_change(grant: Grant, values: dict[str, Any]) -> None:
    require_every_site(grant)
    present = grant.organization
    changed = {name: value for name, value in values.items() if value != getattr(present, name)}

    # Otherwise an admin could read what they may not, by having the agent quote it.
    added = set(changed.get("agent_classifications", ())) - set(present.agent_classifications)
    require_classifications(grant, added, "agent_classifications")

    provider = changed.get("agent_model", "").partition(":")[0]
    if provider == "gemini":
        _require_variable(settings.GEMINI_API_KEY, "GEMINI_API_KEY", "agent_model")
    if provider == "openai":
        # A server of one's own, such as Ollama, has an address and no key.
        configured = settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL
        _require_variable(configured, "OPENAI_API_KEY / OPENAI_BASE_URL", "agent_model")
    if changed.get("rag_backend") == RagBackend.GOOGLE_FILE_SEARCH:
        _require_variable(settings.GEMINI_API_KEY, "GEMINI_API_KEY", "rag_backend")


def _require_variable(value: str, variable: str, field: str) -> None:
    if not value:
        message = _("No key is configured for this. Set %(variable)s and restart Balcão.")
        raise Refused("key_missing", message % {"variable": variable}, field)
