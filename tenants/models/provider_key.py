"""The key that a model's provider is called with: the organization's own, or the installation's."""

import json
from collections import defaultdict
from dataclasses import dataclass, field

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tenants.lib.secrets import Unreadable, decrypt, encrypt
from tenants.models.organization import Organization, TenantModel
from tenants.models.settings import RagBackend
from tenants.scope import current_organization_id

GEMINI_URL = "https://generativelanguage.googleapis.com"
OPENAI_URL = "https://api.openai.com/v1"

# By organization. A provider's error may echo a key that has been replaced since it was sent.
_opened: defaultdict[int | None, set[str]] = defaultdict(set)


class Provider(models.TextChoices):
    """Each is the start of a model's name, as in gemini:NAME."""

    GEMINI = "gemini", "Google Gemini"
    OPENAI = "openai", "OpenAI"

    @property
    def address(self) -> str:
        """The installation's to choose, never an organization's."""
        if self == Provider.GEMINI:
            return str(settings.GEMINI_BASE_URL or GEMINI_URL).rstrip("/")
        return str(settings.OPENAI_BASE_URL or OPENAI_URL).rstrip("/")

    @property
    def variables(self) -> str:
        return "GEMINI_API_KEY" if self == Provider.GEMINI else "OPENAI_API_KEY / OPENAI_BASE_URL"

    def is_used_by(self, organization: Organization) -> bool:
        names = (organization.agent_model, organization.embedding_model)
        searches = organization.rag_backend == RagBackend.GOOGLE_FILE_SEARCH
        is_named = any(name.startswith(f"{self.value}:") for name in names)
        return is_named or (searches and self == Provider.GEMINI)


class KeyFault(models.TextChoices):
    MISSING = "missing", _("There is no key.")
    UNREADABLE = (
        "unreadable",
        _("The installation’s secret key has changed, so your key cannot be read. Enter it again."),
    )
    MOVED = (
        "moved",
        _("The provider’s address has changed, and your key is not sent there. Enter it again."),
    )


@dataclass(frozen=True)
class Credentials:
    key: str = field(repr=False)
    address: str = field(repr=False)  # it may hold a gateway's password
    is_own: bool = False


class ProviderKey(TenantModel):
    """Never edited. A replacement is a new row, so that a page can tell which one it showed."""

    provider = models.CharField(max_length=20, choices=Provider)
    # The key and the address that it was tested at, encrypted with `tenants.lib.secrets`.
    sealed_secret = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = _("provider key")
        constraints = [
            models.UniqueConstraint("organization", "provider", name="one_key_per_provider")
        ]

    @staticmethod
    def seal(credentials: Credentials) -> str:
        return encrypt(json.dumps({"key": credentials.key, "address": credentials.address}))

    def open(self) -> Credentials | KeyFault:
        try:
            stored = json.loads(decrypt(self.sealed_secret))
        except Unreadable:
            return KeyFault.UNREADABLE
        if stored["address"] != Provider(self.provider).address:
            return KeyFault.MOVED
        _opened[self.organization_id].add(stored["key"])
        return Credentials(stored["key"], stored["address"], is_own=True)


def credentials_of(provider: Provider) -> Credentials | KeyFault:
    """For the organization in scope, if any.

    An own key that cannot be used does not give way to the installation's, which would move the
    bill and the customers' words to another account.
    """
    if current_organization_id() and (own := ProviderKey.objects.filter(provider=provider).first()):
        return own.open()
    return installation_credentials(provider) or KeyFault.MISSING


def installation_credentials(provider: Provider) -> Credentials | None:
    key = settings.GEMINI_API_KEY if provider == Provider.GEMINI else settings.OPENAI_API_KEY
    # A server of one's own, such as Ollama, has an address and no key.
    is_set = key or (provider == Provider.OPENAI and settings.OPENAI_BASE_URL)
    return Credentials(key, provider.address) if is_set else None


def has_key(provider: Provider) -> bool:
    return isinstance(credentials_of(provider), Credentials)


def keys_to_hide() -> list[str]:
    """Every key that this process may have sent for the organization in scope."""
    keys = [settings.GEMINI_API_KEY, settings.OPENAI_API_KEY, *_opened[current_organization_id()]]
    return sorted(filter(None, keys), key=len, reverse=True)
