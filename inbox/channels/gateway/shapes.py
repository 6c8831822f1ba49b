"""Our rows in the shapes of Chatwoot's API, with the fields that gateways read."""

from typing import Any

from inbox.channels.gateway.inboxes import GATEWAY_URL
from inbox.contacts import gateway_ids
from inbox.models import Author, ChannelAccount, Conversation, GatewayContact, Kind, Message, Status

Shape = dict[str, Any]

INCOMING, OUTGOING, ACTIVITY = range(3)


def inbox(account: ChannelAccount) -> Shape:
    return {
        "id": account.pk,
        "channel_id": account.pk,
        "name": account.external_id,
        "channel_type": "Channel::Api",
        "inbox_identifier": account.path_key,
        "webhook_url": account.options.get(GATEWAY_URL) or None,
    }


def contact_inbox(entry: GatewayContact) -> Shape:
    account = entry.account
    shown = {"id": account.pk, "name": account.external_id, "channel_type": "Channel::Api"}
    return {"source_id": str(entry.source_id), "inbox": shown}


def contact(entries: list[GatewayContact]) -> Shape:
    entry = entries[0]
    return {
        "id": entry.contact_id,
        "name": entry.name,
        "identifier": entry.identifier or None,
        "phone_number": entry.phone_number or None,
        "email": None,
        "thumbnail": "",
        "custom_attributes": entry.custom_attributes,
        "additional_attributes": {},
        "contact_inboxes": [contact_inbox(each) for each in entries],
    }


def conversation(row: Conversation, entry: GatewayContact) -> Shape:
    aliases = gateway_ids.aliases_in(entry.identifier, entry.phone_number, entry.custom_attributes)
    link = {"contact_inbox": {"source_id": str(entry.source_id)}}
    return {
        "id": row.pk,
        "account_id": row.organization_id,
        "inbox_id": entry.account_id,
        # Evolution drops a QR code unless its control conversation is open.
        "status": Status.OPEN.value if gateway_ids.is_control(aliases) else row.status,
        "can_reply": True,
        "labels": [],
        "created_at": int(row.created_at.timestamp()),
        "last_activity_at": int(row.last_message_at.timestamp()),
        "meta": {"sender": contact([entry]) | {"type": "contact"}, "assignee": None, "team": None},
        "messages": [],
        "last_non_activity_message": {"conversation": link},
        **link,
    }


def message(row: Message, entry: GatewayContact, source_id: str = "") -> Shape:
    sent_by_us = ACTIVITY if row.kind == Kind.ACTIVITY else OUTGOING
    return {
        "id": row.pk,
        "account_id": row.organization_id,
        "inbox_id": entry.account_id,
        "conversation_id": row.conversation_id,
        "content": row.text or None,
        "content_type": "text",
        "content_attributes": {},
        "message_type": INCOMING if row.author == Author.CUSTOMER else sent_by_us,
        "private": row.private,
        "source_id": source_id or None,
        "status": row.delivery if row.delivery in ("delivered", "read", "failed") else "sent",
        "created_at": int(row.created_at.timestamp()),
    }
