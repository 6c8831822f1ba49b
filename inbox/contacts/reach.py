"""The contacts that an operator may find and change."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from inbox.access import contacts_of
from inbox.models import Contact, Conversation
from tenants.errors import NotFound
from tenants.models import Grant


def directory_of(grant: Grant) -> QuerySet[Contact]:
    """Someone with no conversation, as after an import, is of no site and of no team."""
    if grant.site_ids is not None or grant.team_limit is not None:
        return contacts_of(grant)
    theirs = Conversation.objects.filter(contact=OuterRef("pk"))
    return Contact.objects.filter(
        Q(Exists(contacts_of(grant).filter(id=OuterRef("pk")))) | ~Exists(theirs),
        organization_id=grant.organization_id,
    )


def contact_for(grant: Grant, contact_id: int, *, locked: bool = False) -> Contact:
    found = directory_of(grant).filter(id=contact_id)
    if contact := (found.select_for_update(no_key=True) if locked else found).first():
        return contact
    raise NotFound
