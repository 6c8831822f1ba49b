"""Hands a reply to the gateway, as the webhook that Chatwoot would send."""

import json
from http import HTTPStatus
from typing import Any

from django.conf import settings

from inbox.answers.sources import with_links
from inbox.attachments import MAX_FILES
from inbox.channels.adapter import CallFailed, Credentials
from inbox.channels.gateway import files, shapes
from inbox.channels.gateway.inboxes import GATEWAY_URL
from inbox.models import Attachment, Delivery, GatewayContact, Message
from inbox.outbox.destinations import Part
from inbox.outbox.outcomes import Problem
from inbox.outbox.queue import FILE_SECONDS
from tenants.lib import http

LARGEST_GATEWAY_ID = 2**31 - 1  # Evolution keeps them in 32 bits


def parts(message: Message) -> list[Part]:
    """One file to a request, since Evolution repeats the text under each. Sound has no caption."""
    attachments = list(message.attachments.all())
    pieces: list[Part] = [{"text": "", "attachment_id": each.pk} for each in attachments]
    text = with_links(message.text, message)
    if attachments and not attachments[0].is_audio:
        pieces[0]["text"] = text
    elif text:
        pieces.insert(0, {"text": text})
    return [
        piece | {"id": _id_of(message, position), "message_id": message.pk, "is_slow": True}
        for position, piece in enumerate(pieces)
    ]


def _id_of(message: Message, position: int) -> int:
    """WAHA skips an id that it has sent before, so later parts count down from the largest."""
    return LARGEST_GATEWAY_ID - message.pk * MAX_FILES - position if position else message.pk


def send(credentials: Credentials, part: Part) -> None:
    """Gateways do not drop a repeat, so only a request that never connected is tried again."""
    url = credentials.options.get(GATEWAY_URL)
    if not url:
        raise CallFailed(Delivery.FAILED, Problem.NO_GATEWAY)
    body = json.dumps(_event(credentials, part), ensure_ascii=False).encode()
    try:
        reply = http.request(
            "POST",
            url,
            headers={"Content-Type": "application/json"},
            body=body,
            seconds=FILE_SECONDS,  # Evolution answers only once WhatsApp has taken it
            max_bytes=0,
            public_only=not settings.ALLOW_PRIVATE_URLS,
        )
    except http.PrivateAddress:
        raise CallFailed(Delivery.FAILED, Problem.PRIVATE) from None
    except http.BadCertificate:
        raise CallFailed(Delivery.FAILED, Problem.CERTIFICATE) from None
    except http.NotConnected:
        raise CallFailed(Delivery.PENDING, Problem.NO_CONNECTION) from None
    except http.NoAnswer:
        raise CallFailed(Delivery.UNKNOWN, Problem.NO_ANSWER) from None
    if reply.status == HTTPStatus.GATEWAY_TIMEOUT:  # a proxy gave up, and the gateway may go on
        raise CallFailed(Delivery.UNKNOWN, Problem.NO_ANSWER, reply.status)
    if reply.status >= 300:
        problem = Problem.REDIRECT if reply.status < 400 else Problem.HTTP_ERROR
        raise CallFailed(Delivery.FAILED, problem, reply.status)


def _event(credentials: Credentials, part: Part) -> dict[str, Any]:
    message = Message.objects.select_related("conversation", "organization", "member__user").get(
        id=part["message_id"]
    )
    conversation = message.conversation
    theirs = GatewayContact.objects.filter(contact_id=conversation.contact_id)
    entry = theirs.filter(account_id=credentials.account_id).select_related("account").first()
    if entry is None:
        raise CallFailed(Delivery.FAILED, Problem.RECIPIENT)
    name = (message.member and message.member.user.name) or message.organization.name
    attachments = [_attachment(part["attachment"], entry)] if "attachment" in part else []
    quotes = message.in_reply_to and part["id"] == message.pk  # only its first part does
    shown = shapes.message(message, entry) | {
        "content_attributes": {"in_reply_to": message.in_reply_to} if quotes else {},
        "id": part["id"],
        "content": part["text"] or None,
        "attachments": attachments,
        "sender": {
            "id": message.member_id or 0,
            "name": name,
            "available_name": name,
            "type": "user",
        },
    }
    return shown | {
        "event": "message_created",
        "message_type": "outgoing",
        "created_at": message.created_at.isoformat(),
        "account": {"id": message.organization_id, "name": message.organization.name},
        "inbox": {"id": entry.account_id, "name": entry.account.external_id},
        # Evolution sends the text once for each element here.
        "conversation": shapes.conversation(conversation, entry) | {"messages": [shown]},
    }


def _attachment(attachment: Attachment, entry: GatewayContact) -> dict[str, Any]:
    kind = attachment.content_type.partition("/")[0]
    our_url = entry.account.origin or str(settings.PUBLIC_URL or "")
    return {
        "id": attachment.pk,
        "file_type": kind if kind in ("image", "audio", "video") else "file",
        "file_size": attachment.size,
        "data_url": our_url + files.path_of(attachment),
    }
