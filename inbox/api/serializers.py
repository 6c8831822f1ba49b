"""The serializers of requests and of responses, under the path that programs import."""

from inbox.api.requests import (
    BulkChangeSerializer,
    CarriesFiles,
    ConversationChangeSerializer,
    ConversationQuery,
    IncomingSerializer,
    MessageQuery,
    ReplySerializer,
    SendDraftSerializer,
    SenderSerializer,
)
from inbox.api.responses import (
    AttachmentSerializer,
    BulkResultSerializer,
    CitationSerializer,
    ContactSerializer,
    ConversationSerializer,
    CountSerializer,
    DraftSerializer,
    HandoffSerializer,
    LabelSerializer,
    MemberSerializer,
    MessageSerializer,
    RefusalSerializer,
    SavedReplySerializer,
)
from inbox.models import Delivery
from tenants.api.fields import OPTIONAL, OPTIONAL_TEXT, LeavesOutNulls

DELIVERY_STATES = Delivery.values

__all__ = [
    "DELIVERY_STATES",
    "OPTIONAL",
    "OPTIONAL_TEXT",
    "AttachmentSerializer",
    "BulkChangeSerializer",
    "BulkResultSerializer",
    "CarriesFiles",
    "CitationSerializer",
    "ContactSerializer",
    "ConversationChangeSerializer",
    "ConversationQuery",
    "ConversationSerializer",
    "CountSerializer",
    "DraftSerializer",
    "HandoffSerializer",
    "IncomingSerializer",
    "LabelSerializer",
    "LeavesOutNulls",
    "MemberSerializer",
    "MessageQuery",
    "MessageSerializer",
    "RefusalSerializer",
    "ReplySerializer",
    "SavedReplySerializer",
    "SendDraftSerializer",
    "SenderSerializer",
]
