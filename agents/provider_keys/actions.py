"""`shown` is the id of the key that the admin's page showed, or None if it showed none.

Both actions return the name of a File Search store that the old key may have left at Google.
"""

from django.db import transaction
from django.utils.translation import gettext as _

from audit.trail import record
from retrieval.file_search.moving import leave_store
from retrieval.models import RemoteStore
from tenants.access import require_every_site
from tenants.errors import Conflict
from tenants.lib.rates import Rate
from tenants.models import Grant
from tenants.models.provider_key import Credentials, Provider, ProviderKey, credentials_of
from tenants.postgres.locks import lock

# Each holds a web thread while the provider answers.
TESTS = Rate("provider_keys.tests", "10/minute")


def set_key(grant: Grant, provider: Provider, key: str, model: str, shown: int | None) -> str:
    """Stores the key only if `model`, one of this provider's, answers a request made with it."""
    from agents.provider_keys.probe import probe  # the model libraries load only if they are used

    assert model.startswith(f"{provider.value}:")
    require_every_site(grant)
    _present(provider, shown)
    TESTS.spend(grant.organization_id)
    credentials = Credentials(key, provider.address, is_own=True)
    probe(model, credentials)
    return _replace(grant, provider, credentials, shown)


def remove_key(grant: Grant, provider: Provider, shown: int | None) -> str:
    require_every_site(grant)
    return _replace(grant, provider, None, shown)


def _replace(grant: Grant, provider: Provider, own: Credentials | None, shown: int | None) -> str:
    with transaction.atomic():
        lock(f"provider keys:{grant.organization_id}")
        old = credentials_of(provider)
        store = RemoteStore.objects.first() if provider == Provider.GEMINI else None
        if present := _present(provider, shown):
            if own is None:
                record("provider_key.removed", present, actor=grant.actor, provider=provider.value)
            present.delete()
        if own:
            row = ProviderKey.objects.create(
                organization_id=grant.organization_id,
                provider=provider,
                sealed_secret=ProviderKey.seal(own),
            )
            action = "provider_key.replaced" if present else "provider_key.added"
            record(action, row, actor=grant.actor, provider=provider.value)
        new = credentials_of(provider)
    if store and isinstance(old, Credentials) and isinstance(new, Credentials):
        return "" if leave_store(store.name, old, new) else store.name
    return ""


def _present(provider: Provider, shown: int | None) -> ProviderKey | None:
    present = ProviderKey.objects.filter(provider=provider).first()
    if (present.pk if present else None) != shown:
        message = _("This key was changed while your page was open. Look again before you go on.")
        raise Conflict("key_changed", message)
    return present
