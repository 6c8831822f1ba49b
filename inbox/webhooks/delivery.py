"""One attempt at a webhook, to Standard Webhooks.

The body is built for each attempt, so the outbox holds no copy of anyone's words, and a document
that was deleted or reclassified meanwhile is no longer quoted.
"""

import json
from contextlib import suppress
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.utils import timezone
from rest_framework.fields import DateTimeField
from standardwebhooks import Webhook as Signer

from inbox.api.responses import ContactSerializer, MessageSerializer
from inbox.models import Delivery, Dispatch, Message, Webhook
from inbox.outbox.destinations import Destination, RetryPolicy
from inbox.outbox.outcomes import Outcome, Problem
from inbox.webhooks import actions
from tenants.lib import http
from tenants.lib.secrets import Unreadable, decrypt
from tenants.models import ApiKey, Role

REQUEST_SECONDS = 15  # the least that Standard Webhooks advises, and well within the lease
WEBHOOK_PATIENCE = timedelta(days=1)


class WebhookDestination(Destination):
    def retry_policy(self, dispatch: Dispatch) -> RetryPolicy:
        # A receiver drops a repeated webhook-id.
        return RetryPolicy(WEBHOOK_PATIENCE, is_safe_to_repeat=True)

    def send(self, dispatch: Dispatch) -> Outcome:
        assert dispatch.webhook
        return call(dispatch.webhook, dispatch)


def call(webhook: Webhook, dispatch: Dispatch) -> Outcome:
    if not webhook.is_active:
        return Outcome(Delivery.FAILED, Problem.TURNED_OFF)
    if not webhook.covers_site(dispatch.conversation.site_id):
        return Outcome(Delivery.FAILED, Problem.OTHER_SITE)
    try:
        reply = _post(webhook, dispatch)
    except Unreadable:
        return Outcome(Delivery.PENDING, Problem.UNREADABLE)
    except http.PrivateAddress:
        return Outcome(Delivery.FAILED, Problem.PRIVATE)
    except http.BadCertificate:
        return Outcome(Delivery.PENDING, Problem.CERTIFICATE)
    except http.NotConnected:
        return Outcome(Delivery.PENDING, Problem.NO_CONNECTION)
    except http.NoAnswer:
        return Outcome(Delivery.PENDING, Problem.NO_ANSWER)
    if 200 <= reply.status < 300:
        return Outcome(Delivery.DELIVERED, code=reply.status)
    if reply.status == HTTPStatus.GONE:
        actions.turn_off(webhook)
        return Outcome(Delivery.FAILED, Problem.GONE, reply.status)
    problem = Problem.REDIRECT if 300 <= reply.status < 400 else Problem.HTTP_ERROR
    return Outcome(Delivery.PENDING, problem, reply.status, retry_after=reply.retry_after)


def _post(webhook: Webhook, dispatch: Dispatch) -> http.Response:
    event = {
        "type": dispatch.event,
        "timestamp": DateTimeField().to_representation(dispatch.created_at),
        "data": _data(webhook, dispatch),
    }
    body, now = json.dumps(event, ensure_ascii=False), timezone.now()
    signatures = [
        Signer(secret).sign(dispatch.webhook_message_id, now, body) for secret in _secrets(webhook)
    ]
    return http.request(
        "POST",
        webhook.url,
        headers={
            "Content-Type": "application/json",
            "webhook-id": dispatch.webhook_message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(signatures),
        },
        body=body.encode(),
        seconds=REQUEST_SECONDS,
        max_bytes=0,
        public_only=not settings.ALLOW_PRIVATE_URLS,
    )


def _secrets(webhook: Webhook) -> list[str]:
    secrets = [decrypt(webhook.sealed_secret)]
    if webhook.former_secret_until and webhook.former_secret_until > timezone.now():
        with suppress(Unreadable):  # which may be why it was replaced
            secrets.append(decrypt(webhook.former_secret))
    return secrets


def _data(webhook: Webhook, dispatch: Dispatch) -> dict[str, Any]:
    conversation = dispatch.conversation
    place = {
        "contact": ContactSerializer(conversation.contact).data,
        "site": conversation.site.slug,
        "channel": conversation.channel,
    }
    if dispatch.message_id is None:
        ids = {"id": conversation.pk, "conversation_id": conversation.pk}
        return ids | dispatch.payload | place
    reader = ApiKey(
        role=Role.CLIENT, classifications=webhook.classifications, site_ids=webhook.site_ids
    )
    message = Message.objects.readable_by(reader).get(id=dispatch.message_id)
    return {**MessageSerializer(message).data, **place}
