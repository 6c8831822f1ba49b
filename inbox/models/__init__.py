from inbox.models.attachment import Attachment
from inbox.models.contact import Channel, Contact, Identity
from inbox.models.conversation import Conversation, HandoffReason, Owner, Priority, Status
from inbox.models.label import Colour, Label, Labelling
from inbox.models.message import Activity, Author, Citation, Delivery, Draft, Kind, Message
from inbox.models.read_mark import ReadMark
from inbox.models.saved_reply import SavedReply

__all__ = [
    "Activity",
    "Attachment",
    "Author",
    "Channel",
    "Citation",
    "Colour",
    "Contact",
    "Conversation",
    "Delivery",
    "Draft",
    "HandoffReason",
    "Identity",
    "Kind",
    "Label",
    "Labelling",
    "Message",
    "Owner",
    "Priority",
    "ReadMark",
    "SavedReply",
    "Status",
]
