from inbox.models.attachment import Attachment
from inbox.models.channel import Arrival, Breakage, ChannelAccount, Fingerprint, HeldFile, Route
from inbox.models.chat_secret import ChatSecret
from inbox.models.contact import Channel, Contact, Identity
from inbox.models.conversation import Conversation, HandoffReason, Owner, Priority, Status
from inbox.models.day_summary import DaySummary, LateChange
from inbox.models.gateway import AttributeDefinition, GatewayAlias, GatewayContact
from inbox.models.import_mark import ImportMark
from inbox.models.label import Colour, Label, Labelling
from inbox.models.mail import Mail
from inbox.models.message import Activity, Author, Citation, Delivery, Draft, Kind, Message
from inbox.models.notification import (
    Notification,
    NotificationChoices,
    Occasion,
    PushSubscription,
    Way,
)
from inbox.models.outbox import Dispatch, EventType, Webhook
from inbox.models.read_mark import ReadMark
from inbox.models.rules import ResponseTarget, Rule, TargetKind, Trigger
from inbox.models.saved_reply import SavedReply, SavedReplyFile
from inbox.models.saved_view import SavedView
from inbox.models.unseen_reply import UnseenReply

__all__ = [
    "Activity",
    "Arrival",
    "Attachment",
    "AttributeDefinition",
    "Author",
    "Breakage",
    "Channel",
    "ChannelAccount",
    "ChatSecret",
    "Citation",
    "Colour",
    "Contact",
    "Conversation",
    "DaySummary",
    "Delivery",
    "Dispatch",
    "Draft",
    "EventType",
    "Fingerprint",
    "GatewayAlias",
    "GatewayContact",
    "HandoffReason",
    "HeldFile",
    "Identity",
    "ImportMark",
    "Kind",
    "Label",
    "Labelling",
    "LateChange",
    "Mail",
    "Message",
    "Notification",
    "NotificationChoices",
    "Occasion",
    "Owner",
    "Priority",
    "PushSubscription",
    "ReadMark",
    "ResponseTarget",
    "Route",
    "Rule",
    "SavedReply",
    "SavedReplyFile",
    "SavedView",
    "Status",
    "TargetKind",
    "Trigger",
    "UnseenReply",
    "Way",
    "Webhook",
]
