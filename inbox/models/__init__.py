from inbox.models.contact import Channel, Contact, Identity
from inbox.models.conversation import Conversation, HandoffReason, Owner, Priority, Status
from inbox.models.message import Activity, Author, Citation, Draft, Kind, Message

__all__ = [
    "Activity",
    "Author",
    "Channel",
    "Citation",
    "Contact",
    "Conversation",
    "Draft",
    "HandoffReason",
    "Identity",
    "Kind",
    "Message",
    "Owner",
    "Priority",
    "Status",
]
