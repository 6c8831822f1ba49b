"""Whom an admin can find. Archived conversations count here, and nowhere else."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from inbox.contacts import phones
from inbox.models import Contact, Conversation
from inbox.models.contact import PHONE_ENDING_DIGITS
from tenants.errors import NotFound
from tenants.models import Grant


def people_of(grant: Grant) -> QuerySet[Contact]:
    theirs = Conversation.objects.kept_for(grant).filter(contact=OuterRef("pk"))
    return Contact.objects.filter(Exists(theirs), organization_id=grant.organization_id)


def person_for(grant: Grant, contact_id: int) -> Contact:
    if contact := people_of(grant).filter(id=contact_id).first():
        return contact
    raise NotFound


def with_email(email: str) -> Q:
    return Q(email__iexact=email.strip()) & ~Q(email="")


def with_phone(grant: Grant, phone: str) -> Q:
    """However either was written. A number with no country or area code matches any."""
    digits = phones.digits_of(phone).lstrip("0")
    if len(digits) < PHONE_ENDING_DIGITS:
        return Q(id__in=[])
    wanted = _readings(phone)
    near = Contact.objects.filter(
        organization_id=grant.organization_id, phone_ending=digits[-PHONE_ENDING_DIGITS:]
    )
    return Q(
        id__in=[
            id
            for id, stored in near.values_list("id", "phone")
            if any(a.endswith(b) or b.endswith(a) for a in _readings(stored) for b in wanted)
        ]
    )


def _readings(phone: str) -> set[str]:
    # Someone who writes to an English-speaking desk may still give a Brazilian number bare.
    numbers = {phones.as_typed(phone, language) for language in ("pt-br", "en")}
    return {spelling for number in numbers for spelling in phones.spellings(number)}
