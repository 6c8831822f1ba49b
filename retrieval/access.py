"""Who may change a document, and which audience they may give it."""

from typing import Any

from django.utils.translation import gettext as _

from audit.trail import apply_changes
from retrieval.models import Document, Source
from tenants.access import require_classifications, require_every_site
from tenants.errors import NotFound
from tenants.models import Classification, Grant, Role


def lock_for_change(grant: Grant, document_id: int) -> Document:
    document = Document.objects.visible_to(grant).select_for_update().filter(id=document_id).first()
    if document is None:
        raise NotFound
    check_may_change(grant, document)
    return document


def may_change(grant: Grant, document: Document) -> bool:
    """For a document that the grant sees. One that every site shares takes every site."""
    return grant.has_role(Role.ADMIN) and (document.site_id is not None or grant.site_ids is None)


def check_may_change(grant: Grant, document: Document) -> None:
    if not Document.objects.visible_to(grant).filter(id=document.pk).exists():
        raise NotFound(_("That external_id is outside your access."), "external_id")
    check_may_give(grant, document)


def check_may_move(grant: Grant, document: Document, audience: dict[str, Any]) -> None:
    planned = Document(classification=document.classification, site_id=document.site_id)
    apply_changes(planned, audience)
    check_may_give(grant, planned)


def check_may_give(grant: Grant, planned: Document | Source) -> None:
    require_classifications(grant, [planned.classification], "classification")
    if planned.site_id is None:
        require_every_site(grant, "site")


def widens(name: str, old: Any, new: Any) -> bool:
    """Whether this change of `classification`, `site_id` or `is_published` adds readers."""
    if name == "classification":
        return old in Classification.values[Classification.values.index(new) + 1 :]
    if name == "site_id":
        return old is not None and new != old
    return bool(new and not old)
