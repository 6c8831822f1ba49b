"""Rules on a change of settings that depend on who makes it, or on this installation."""

from typing import Any

from django.utils.translation import gettext as _

from tenants.access import require_classifications, require_every_site
from tenants.errors import Refused
from tenants.models import Grant, Provider, RagBackend
from tenants.models.provider_key import has_key


def check_settings_change(grant: Grant, values: dict[str, Any]) -> None:
    require_every_site(grant)
    present = grant.organization
    changed = {name: value for name, value in values.items() if value != getattr(present, name)}

    # Otherwise an admin could read what they may not, by having the agent quote it.
    added = set(changed.get("agent_classifications", ())) - set(present.agent_classifications)
    require_classifications(grant, added, "agent_classifications")

    provider = changed.get("agent_model", "").partition(":")[0]
    if provider in Provider.values:
        _require_key(Provider(provider), "agent_model")
    if changed.get("rag_backend") == RagBackend.GOOGLE_FILE_SEARCH:
        _require_key(Provider.GEMINI, "rag_backend")


def _require_key(provider: Provider, field: str) -> None:
    if not has_key(provider):
        message = _(
            "There is no working key for this. Give yours under Provider keys in the admin, or "
            "set %(variable)s and restart Balcão."
        )
        raise Refused("key_missing", message % {"variable": provider.variables}, field)
