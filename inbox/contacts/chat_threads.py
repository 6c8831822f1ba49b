"""One contact may have several chat threads, and no visitor may learn anything of the others.

An anonymous visitor's thread is named by their token's digest. Whoever signs in has `SIGNED_IN`.
A visitor who is a contact by themselves reads and writes that contact's phone and e-mail. Any other
has those that they left in their own thread, which are kept in `Contact.left_in_chat`.
"""

from inbox.models import Channel, Contact
from inbox.models.contact import ADDRESSES

SIGNED_IN = "signed-in"
# Also in `left_in_chat`: the e-mail in a customer's latest JWT. Their replies do not follow the
# contact's e-mail, which a key or an operator of another site can change.
FROM_TOKEN = "token"


def has_contact_alone(contact: Contact, thread_id: str) -> bool:
    return thread_id != SIGNED_IN and thread_id not in contact.left_in_chat


def addresses_in(contact: Contact, thread_id: str) -> dict[str, str]:
    """What this thread's visitor is shown as theirs, and where its unseen replies may be mailed."""
    if has_contact_alone(contact, thread_id):
        return {name: value for name in ADDRESSES if (value := getattr(contact, name))}
    left = contact.left_in_chat
    return dict(left.get(thread_id) or (thread_id == SIGNED_IN and left.get(FROM_TOKEN)) or {})


def set_apart(contact: Contact) -> dict[str, dict[str, str]]:
    """Its `left_in_chat` once its visitors share a contact with someone else."""
    visitors = contact.identities.filter(channel=Channel.CHAT).values_list("external_id", flat=True)
    return {**contact.left_in_chat, **{each: addresses_in(contact, each) for each in visitors}}
