"""Whether this installation has what its organizations' data relies on."""

from django.core.files.storage import default_storage

from config.ops.doctor.findings import Findings, ok, problem, some, warning
from config.ops.doctor.installation import FETCH
from inbox.models import Attachment, ChannelAccount, ChatSecret, Webhook
from retrieval.encoders.conversion import is_installed
from retrieval.encoders.gemini import GEMINI_PREFIX
from retrieval.models import Revision
from tenants.access import each_organization, organization_ids
from tenants.lib.secrets import Unreadable, decrypt
from tenants.models import Organization, Outage, Provider, ProviderKey, User
from tenants.models.provider_key import KeyFault, credentials_of
from tenants.scope import tenant

FILES_SAMPLED = 20
KEY_FAULTS = {
    KeyFault.MISSING: "{name} is chosen and has no key. Set {variables}, or give one under "
    "Provider keys.",
    KeyFault.UNREADABLE: "Its own key for {name} cannot be read. Enter it again under "
    "Provider keys.",
    KeyFault.MOVED: "Its own key for {name} was tested at another address, so it is not sent. "
    "Put the address back, or enter the key again under Provider keys.",
}


def providers() -> Findings:
    needs: dict[str, list[str]] = {}
    for organization in each_organization():
        for need in _unmet_needs(organization):
            needs.setdefault(need, []).append(organization.slug)
    for need, slugs in needs.items():
        yield problem("providers", f"For {some(slugs)}: {need}")
    if not needs:
        yield ok("providers", "Each organization's models are installed or have their key")


def _unmet_needs(organization: Organization) -> list[str]:
    needs, embedder = [], organization.embedding_model
    for provider in Provider:
        with tenant(organization.pk):
            found = credentials_of(provider)
        if isinstance(found, KeyFault) and provider.is_used_by(organization):
            needs.append(
                KEY_FAULTS[found].format(name=provider.label, variables=provider.variables)
            )
    if not (embedder.startswith(GEMINI_PREFIX) or is_installed(embedder)):
        needs.append(f"{embedder} is not installed. {FETCH}")
    return needs


def outages() -> Findings:
    for organization in each_organization():
        with tenant(organization.pk):
            paused = list(Outage.objects.current())
        for outage in paused:
            yield warning("services", f"For {organization.slug}: {outage}")


def stored_secrets() -> Findings:
    unreadable = []
    for organization in each_organization():
        with tenant(organization.pk):
            hooks = Webhook.objects.filter(removed_at=None).values_list("sealed_secret")
            accounts = ChannelAccount.objects.filter(removed_at=None).values_list("sealed_secrets")
            keys = ProviderKey.objects.values_list("sealed_secret")
            chat = ChatSecret.objects.values_list("sealed_secret")
            try:
                for (encrypted,) in [*hooks, *accounts, *keys, *chat]:
                    decrypt(encrypted)
            except Unreadable:
                unreadable.append(organization.slug)
    if unreadable:
        yield problem(
            "secrets",
            f"Channels', webhooks' or providers' secrets of {some(unreadable)} were encrypted "
            "with another key. Put it back in BALCAO_SECRET_KEY, or enter those secrets again.",
        )
    else:
        yield ok("secrets", "The secret key opens every stored secret")


def second_factors() -> Findings:
    unreadable = []
    for email, encrypted in User.objects.exclude(totp_secret="").values_list(
        "email", "totp_secret"
    ):
        try:
            decrypt(encrypted)
        except Unreadable:
            unreadable.append(email)
    if unreadable:
        yield problem(
            "secrets",
            f"The second factors of {some(unreadable)} were encrypted with another key. Put it "
            "back in BALCAO_SECRET_KEY, or have them use a recovery code and set up a new one.",
        )


def files() -> Findings:
    """A sample is enough to notice the wrong volume or bucket."""
    names: list[str] = []
    for organization_id in organization_ids():
        with tenant(organization_id):
            for rows in (Attachment.objects.all(), Revision.objects.exclude(document=None)):
                names += rows.values_list("file", flat=True)[: FILES_SAMPLED - len(names)]
    if missing := [name for name in names if not default_storage.exists(name)]:
        how = "Check that every process has the same BALCAO_HOME or bucket."
        yield warning("files", f"The storage lacks {some(missing)}. {how}")
    else:
        yield ok("files", f"{len(names)} sampled, all in the storage")
