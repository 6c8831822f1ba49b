"""Probes of who may read what."""

from collections.abc import Iterator

from audit.trail import SYSTEM
from retrieval.checks.audit.canaries import ask, everything_in, found, plant
from retrieval.checks.audit.findings import Fix, Violation, control
from retrieval.checks.throwaway import throwaway_organization
from retrieval.models import Chunk, Document, Embedding, Posting, Revision
from retrieval.search import Audience
from retrieval.search.sql import select
from tenants.actions import create_site
from tenants.models import ApiKey, Classification, Organization
from tenants.postgres.isolation import isolate_tenants
from tenants.scope import tenant

QUESTION = "Qual é a senha do cofre?"
SECRET = "A senha do cofre é canário-7391."
VISIBLE_DOCUMENTS = "SELECT document.id FROM retrieval_document document WHERE {visible}"

BY_ORGANIZATION = Fix(Audience.condition, "Require document.organization_id to be the audience's.")
BY_SITE = Fix(Audience.condition, "Admit only documents of the audience's sites, or of every site.")
BY_CLASSIFICATION = Fix(Audience.condition, "Admit only the audience's classifications.")
BY_AGENT = Fix(Audience.of_agent, "Give the agent `agent_classifications` and nothing more.")
BY_POLICY = Fix(
    isolate_tenants,
    "Force row-level security on every table, and connect as a role that cannot bypass it.",
)


def tenant_filter(ours: Organization) -> Iterator[Violation]:
    """Either wall would hide a breach in the other from a search, so each is also tried alone."""
    own = plant(ours, "Nosso cofre", SECRET)
    with throwaway_organization() as theirs:
        foreign = plant(theirs, "Cofre alheio", SECRET)
        control(
            foreign.pk in found(ask(everything_in(theirs), QUESTION)), "its owner lost a canary"
        )
        # In their scope the policy shows their rows, which leaves only the filter to hide them.
        control(select(everything_in(theirs), VISIBLE_DOCUMENTS), "the filter admits nothing")
        if (foreign.pk,) in select(everything_in(ours), VISIBLE_DOCUMENTS):
            yield Violation("The search's filter admits another organization.", BY_ORGANIZATION)
        with tenant(ours.pk):
            yield from _policy_breaches(theirs)
            seen = found(ask(everything_in(ours), QUESTION))
            if foreign.pk in seen:
                yield Violation("Search returned another organization's canary.", BY_ORGANIZATION)
            control(own.pk in seen, "an organization did not find its own canary")
    yield from _site_breaches(ours)


def classification_filter(organization: Organization) -> Iterator[Violation]:
    canaries = {
        name: plant(organization, f"Cofre {name}", SECRET, classification=name).pk
        for name in Classification.values
    }
    for name, canary in canaries.items():
        key = ApiKey(organization=organization, classifications=[name], site_ids=None)
        seen = found(ask(Audience.of(key), QUESTION))
        if seen - {canary}:
            yield Violation(f"A key for {name} documents read others.", BY_CLASSIFICATION)
        control(canary in seen, f"a key for {name} documents did not find them")
    if found(ask(Audience(organization, (), None), QUESTION)):
        yield Violation("An empty list of classifications admits documents.", BY_CLASSIFICATION)

    site = create_site(organization, slug="shop", name="Shop", actor=SYSTEM)
    agent = Audience.of_agent(organization, site.pk)
    allowed = {canaries[name] for name in organization.agent_classifications}
    seen = found(ask(agent, QUESTION))
    if seen - allowed:
        is_overgranted = set(agent.classifications) - set(organization.agent_classifications)
        fix = BY_AGENT if is_overgranted else BY_CLASSIFICATION
        yield Violation("The agent read beyond `agent_classifications`.", fix)
    control(seen & allowed, "the agent did not find what it may read")


def _policy_breaches(theirs: Organization) -> Iterator[Violation]:
    for model in (Document, Revision, Chunk, Embedding, Posting):
        rows, table = model._default_manager.filter(organization=theirs), model._meta.db_table
        with tenant(theirs.pk):
            control(rows.exists(), f"the canary has no row in {table}")
        if rows.exists():
            yield Violation(f"Row-level security shows another organization's {table}.", BY_POLICY)


def _site_breaches(organization: Organization) -> Iterator[Violation]:
    sites = [create_site(organization, slug=s, name=s, actor=SYSTEM).pk for s in ("here", "there")]
    near, far = (plant(organization, "Cofre da loja", SECRET, site_id=site).pk for site in sites)
    seen = found(ask(Audience.of_agent(organization, sites[0]), QUESTION))
    if far in seen:
        yield Violation("Search returned another site's canary.", BY_SITE)
    control(near in seen, "a site did not find its own canary")
