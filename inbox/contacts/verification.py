"""Whether we know who a conversation's customer is."""

from inbox.models import Channel, Conversation


def vouched_details(conversation: Conversation) -> dict[str, str]:
    """Those of `external_id`, `phone` and `email` by which a tool may name this customer.

    Empty unless whoever writes in this conversation is verified.
    """
    if conversation.channel not in (Channel.API, Channel.WHATSAPP, Channel.GATEWAY):
        return {}
    contact = conversation.contact
    identity = contact.identities.first()
    details = {
        "external_id": identity.external_id if identity else "",
        "phone": contact.phone,
        "email": contact.email,
    }
    return {name: value for name, value in details.items() if value}
