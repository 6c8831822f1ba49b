from dataclasses import dataclass
from typing import Any

from tenants.models import Grant, Organization


@dataclass(frozen=True)
class Audience:
    """Whose documents may be read. There is no search without one."""

    organization: Organization
    classifications: tuple[str, ...]
    site_ids: tuple[int, ...] | None  # None is every site

    @classmethod
    def of(cls, grant: Grant, site_id: int | None = None) -> "Audience":
        site_ids = None if grant.site_ids is None else tuple(grant.site_ids)
        if site_id is not None:
            site_ids = (site_id,) if grant.sees_site(site_id) else ()
        return cls(grant.organization, tuple(grant.classifications), site_ids)

    @classmethod
    def of_agent(cls, organization: Organization, site_id: int) -> "Audience":
        return cls(organization, tuple(organization.agent_classifications), (site_id,))

    def condition(self) -> str:
        """Over `retrieval_document AS document`, with `parameters()`. Every query has it."""
        return """
            document.organization_id = %(organization)s AND document.is_published
            AND document.classification = ANY(%(classifications)s::text[])
            AND (document.site_id IS NULL OR %(sites)s::bigint[] IS NULL
                 OR document.site_id = ANY(%(sites)s::bigint[]))
        """

    def parameters(self) -> dict[str, Any]:
        return {
            "organization": self.organization.pk,
            "classifications": list(self.classifications),
            "sites": None if self.site_ids is None else list(self.site_ids),
        }


@dataclass(frozen=True)
class SearchRequest:
    """What is left as None comes from the organization's settings."""

    question: str
    audience: Audience
    top_k: int | None = None
    min_score: float | None = None
    rerank: bool | None = None
    priority: str | None = None
    use_case: str | None = None
    conversation_id: int | None = None
    # A run numbers its passages on from one search to the next.
    first_number: int = 1
    runners_up: int = 0  # how many to give; see `SearchResult`
