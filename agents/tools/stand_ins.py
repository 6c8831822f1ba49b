"""The customer whom an admin stands in for, to try a tool."""

from django.db.models import Q
from django.utils.translation import gettext as _

from agents.tools.placeholders import CONTACT_DETAILS
from inbox.access import contacts_of
from tenants.errors import Refused
from tenants.models import Grant


def details_of(customer: str) -> dict[str, str]:
    """What was typed serves as whichever detail the tool asks for."""
    return dict.fromkeys(CONTACT_DETAILS, customer) if customer else {}


def stand_in_for(grant: Grant, customer: str) -> dict[str, str]:
    """An admin of some sites could otherwise read the orders of another site's customers."""
    if customer and grant.site_ids is not None:
        named = Q(identities__external_id=customer) | Q(email=customer) | Q(phone=customer)
        if not contacts_of(grant).filter(named).exists():
            message = _("Name a customer who has written to one of your sites.")
            raise Refused("no_customer", message, "customer")
    return details_of(customer)
