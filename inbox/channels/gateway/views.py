"""The routes of Chatwoot's API that Evolution API and WAHA call. As there, success is a 200."""

from typing import Any
from uuid import UUID

from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from audit.trail import SYSTEM
from inbox.actions import operators
from inbox.channels.gateway import (
    contacts,
    conversations,
    inboxes,
    messages,
    requests,
    shapes,
    statuses,
)
from inbox.channels.gateway.base import AccountView, InboxView
from inbox.channels.gateway.posted import Posted
from inbox.models import GatewayContact, Message, Status
from inbox.outbox.target_urls import check_url
from tenants.errors import NotFound, Refused

CONVERSATIONS_LISTED = 20


class Inboxes(AccountView):
    def get(self, request: Request, **path: Any) -> Response:
        theirs = inboxes.inboxes_of(self.key).order_by("id")
        return Response({"payload": [shapes.inbox(each) for each in theirs]})

    def post(self, request: Request, **path: Any) -> Response:
        body = self.body(requests.NewInbox)
        if url := body.get("channel", {}).get("webhook_url", ""):
            check_url(url)
        inbox = inboxes.make_inbox(self.key, body["name"], url)
        self.heard_from(inbox)
        return Response(shapes.inbox(inbox))


class ContactView(AccountView):
    def contact(self, contact_id: int) -> shapes.Shape:
        return shapes.contact(contacts.entries_of(self.key, contact_id))

    def found(self, condition: Q) -> Response:
        matching = contacts.known_to(self.key).filter(condition).order_by("contact_id")
        found = matching.values_list("contact_id", flat=True).distinct()[: contacts.MAX_FOUND]
        payload = [self.contact(contact_id) for contact_id in found]
        return Response({"meta": {"count": len(payload), "current_page": 1}, "payload": payload})


class Contacts(ContactView):
    def post(self, request: Request, **path: Any) -> Response:
        details = self.body(requests.NewContact)
        inbox = inboxes.inbox_for(self.key, details.pop("inbox_id", None))
        with transaction.atomic():
            entry = contacts.find_or_make(inbox, details, self.key.actor)
            entry = contacts.in_inbox(
                self.key, contacts.update(self.key, entry.contact_id, details), inbox
            )
        made = {
            "contact": self.contact(entry.contact_id),
            "contact_inbox": shapes.contact_inbox(entry),
        }
        return Response({"payload": made})


class ContactFilter(ContactView):
    def post(self, request: Request, **path: Any) -> Response:
        condition, is_and = Q(pk=None), False
        for clause in self.body(requests.Filter)["payload"]:
            this = contacts.with_value(self.key, clause["attribute_key"], clause["values"])
            condition = condition & this if is_and else condition | this
            is_and = clause.get("query_operator", "").lower() == "and"
        return self.found(condition)


class ContactSearch(ContactView):
    def get(self, request: Request, **path: Any) -> Response:
        return self.found(
            contacts.with_value(self.key, "identifier", [self.query(requests.Search)["q"]])
        )


class OneContact(ContactView):
    def get(self, request: Request, id: int, **path: Any) -> Response:
        return Response({"payload": self.contact(id)})

    def put(self, request: Request, id: int, **path: Any) -> Response:
        contact_id = contacts.update(self.key, id, self.body(requests.ContactDetails))
        return Response({"payload": self.contact(contact_id)})

    patch = put


class ContactMerge(ContactView):
    def post(self, request: Request, **path: Any) -> Response:
        body = self.body(requests.Merge)
        contacts.merge_contacts(self.key, body["base_contact_id"], body["mergee_contact_id"])
        return Response(self.contact(body["base_contact_id"]))


class ContactConversations(AccountView):
    def get(self, request: Request, id: int, **path: Any) -> Response:
        entries = contacts.entries_of(self.key, id)
        conversations.keep_control_reachable(entries)
        payload = [
            shapes.conversation(conversation, entry)
            for entry in entries
            # An unresolved one has no resolved_at, and descending order puts nulls first.
            for conversation in conversations.in_thread(entry).order_by("-resolved_at")[
                :CONVERSATIONS_LISTED
            ]
        ]
        return Response({"payload": payload})


class Conversations(AccountView):
    def post(self, request: Request, **path: Any) -> Response:
        body = self.body(requests.NewConversation)
        entry = contacts.in_inbox(
            self.key, body["contact_id"], inboxes.inbox_for(self.key, body["inbox_id"])
        )
        self.heard_from(entry.account)
        return Response(shapes.conversation(conversations.current_conversation(entry), entry))


class OneConversation(AccountView):
    def get(self, request: Request, id: int, **path: Any) -> Response:
        return Response(shapes.conversation(*conversations.conversation_for(self.key, id)))


class ToggleStatus(AccountView):
    def post(self, request: Request, id: int, **path: Any) -> Response:
        """Pending asks for the bot. That changes nothing, since it must not oust an operator."""
        conversation, _entry = conversations.conversation_for(self.key, id)
        status = self.body(requests.Toggle)["status"]
        if status in Status.values and not conversation.has_successor():
            operators.update(self.key, id, status=status)
        result = {"success": True, "conversation_id": id, "current_status": status}
        return Response({"meta": {}, "payload": result})


class Messages(AccountView):
    def post(self, request: Request, id: int, **path: Any) -> Response:
        posted = requests.posted_from(
            self.body(requests.NewMessage), request.FILES.getlist("attachments[]")
        )
        if not posted.text and not posted.files:
            raise Refused("required", _("Write something first."), "content")
        try:
            return self._store(id, posted)
        except (ObjectDoesNotExist, IntegrityError):  # its contact has just been merged
            return self._store(id, posted)

    def _store(self, conversation_id: int, posted: Posted) -> Response:
        _conversation, entry = conversations.conversation_for(self.key, conversation_id)
        self.heard_from(entry.account)
        message = messages.store(self.key, entry, posted)
        return Response(shapes.message(message, entry, posted.source_id))


class OneMessage(AccountView):
    def patch(self, request: Request, id: int, message_id: int, **path: Any) -> Response:
        entry, message = self._find(id, message_id)
        body = self.body(requests.MessageStatus)
        with transaction.atomic():
            statuses.take_status(entry, message_id, body["status"], body.get("external_error", ""))
        message.refresh_from_db()
        return Response(shapes.message(message, entry))

    def delete(self, request: Request, id: int, message_id: int, **path: Any) -> Response:
        entry, message = self._find(id, message_id)
        messages.note_deletion(self.key, entry, message)
        return Response({"id": message_id})

    def _find(self, conversation_id: int, message_id: int) -> tuple[GatewayContact, Message]:
        _conversation, entry = conversations.conversation_for(self.key, conversation_id)
        self.heard_from(entry.account)
        if message := statuses.message_in(entry, message_id):
            return entry, message
        raise NotFound


class PublicView(InboxView):
    def entry(self, source_id: UUID) -> GatewayContact:
        if entry := GatewayContact.objects.filter(account=self.inbox, source_id=source_id).first():
            return entry
        raise NotFound


class PublicContacts(PublicView):
    def post(self, request: Request, **path: Any) -> Response:
        details = self.body(requests.ContactDetails)
        entry = contacts.find_or_make(self.inbox, details, SYSTEM)
        return Response(
            {"id": entry.contact_id, "source_id": str(entry.source_id), "name": details.get("name")}
        )


class PublicConversations(PublicView):
    def post(self, request: Request, source_id: UUID, **path: Any) -> Response:
        conversation = conversations.current_conversation(self.entry(source_id))
        return Response(
            {"id": conversation.pk, "inbox_id": self.inbox.pk, "status": conversation.status}
        )


class LastSeen(PublicView):
    def post(self, request: Request, source_id: UUID, id: int, **path: Any) -> Response:
        entry = self.entry(source_id)
        if not conversations.in_thread(entry).filter(id=id).exists():
            raise NotFound
        with transaction.atomic():
            statuses.take_read(entry)
        return Response({})
