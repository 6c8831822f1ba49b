"""The WhatsApp Cloud API."""

import hashlib
import hmac
from datetime import timedelta
from typing import Any

from django.http import HttpRequest
from django.utils.crypto import constant_time_compare

from inbox.answers.offers import offer_in
from inbox.answers.sources import with_links
from inbox.attachments import Upload
from inbox.channels.adapter import (
    CallFailed,
    ChannelAdapter,
    Credentials,
    HasTemplates,
    ReceivesPosts,
)
from inbox.channels.events import Update
from inbox.channels.serializers import SettingsSerializers
from inbox.channels.whatsapp import (
    graph,
    interactive,
    markup,
    media,
    reading,
    serializers,
    setup,
    templates,
)
from inbox.channels.whatsapp.forms import AccountForm
from inbox.models import Activity, Channel, Delivery, Message
from inbox.notices import customer_language
from inbox.outbox.destinations import Part
from inbox.outbox.outcomes import Problem
from tenants.lib.lenient_json import LenientJson

LONGEST_TEXT = 4096
LONGEST_CAPTION = 1024


class WhatsApp(ChannelAdapter, ReceivesPosts, HasTemplates):
    kind = Channel.WHATSAPP.value
    label = Channel.WHATSAPP.label
    icon = "phone"
    settings_form = AccountForm
    settings_serializers = SettingsSerializers(
        serializers.NewChannelSerializer,
        serializers.ChannelChangeSerializer,
        serializers.ChannelSerializer,
    )
    reply_window = timedelta(hours=24)
    shares_urls = True

    def handshake(self, credentials: Credentials, request: HttpRequest) -> str | None:
        token = request.GET.get("hub.verify_token", "")
        is_known = constant_time_compare(token, credentials.secrets["verify_token"])
        is_subscribing = request.GET.get("hub.mode") == "subscribe"
        return request.GET.get("hub.challenge") if is_known and is_subscribing else None

    def is_authentic(self, credentials: Credentials, request: HttpRequest, body: bytes) -> bool:
        digest = hmac.new(credentials.secrets["app_secret"].encode(), body, hashlib.sha256)
        signature = request.headers.get("X-Hub-Signature-256", "")
        return constant_time_compare(signature, f"sha256={digest.hexdigest()}")

    def read(self, body: Any) -> list[Update]:
        return reading.updates(LenientJson(body))

    def check_account(self, credentials: Credentials) -> None:
        setup.check(credentials)

    def check_file(self, file: Upload) -> None:
        media.check(file)

    def parts(self, message: Message) -> list[Part]:
        parts = self._pieces(message)
        if parts and (quoted := _id_of_quoted(message)):
            parts[0]["quotes"] = quoted
        return parts

    def _pieces(self, message: Message) -> list[Part]:
        """As few as possible, since each is billed: a short text becomes a file's caption."""
        attachments = list(message.attachments.all())
        files: list[Part] = [{"attachment_id": attachment.pk} for attachment in attachments]
        if template := (message.particulars or {}).get("template"):
            return [{"template": template, **next(iter(files), {})}]
        text = with_links(markup.from_markdown(message.text), message)
        if message.activity == Activity.RATING_ASKED:
            stars = interactive.stars(text, customer_language(message.conversation))
            return [{"text": text, "choices": stars}]
        offer = offer_in(message, message.conversation.organization.language)
        if offer and (choices := interactive.to_send(offer, text)):
            return [{"text": text, "choices": choices}, *files]
        if files and len(text) <= LONGEST_CAPTION and media.kind_of(attachments[0]) != "audio":
            return [files[0] | {"text": text}, *files[1:]]
        return [{"text": piece} for piece in markup.split(text, LONGEST_TEXT)] + files

    def send(self, credentials: Credentials, recipient: str, part: Part, reference: str) -> str:
        if "choices" in part:
            try:
                return _send(credentials, recipient, "interactive", part["choices"], reference)
            except CallFailed as failure:
                # Only then is it sure that nothing left, and that plain text may do better.
                if failure.outcome.problem != Problem.REFUSED:
                    raise
        if "template" in part:
            header = part.get("attachment") and media.upload(credentials, part["attachment"], "")[1]
            kind, content = "template", templates.to_send(part["template"], header)
        elif "attachment" in part:
            kind, content = media.upload(credentials, part["attachment"], part.get("text", ""))
        else:
            kind, content = "text", {"body": part["text"], "preview_url": False}
        if "quotes" in part:
            try:
                context = {"message_id": part["quotes"]}
                return _send(credentials, recipient, kind, content, reference, context=context)
            except CallFailed as failure:  # Meta may not know that message any more
                if failure.outcome.problem != Problem.REFUSED:
                    raise
        return _send(credentials, recipient, kind, content, reference)

    def download(self, credentials: Credentials, media_id: str) -> bytes:
        return media.download(credentials, media_id)

    def show_typing(self, credentials: Credentials, message_id: str) -> None:
        body = {"status": "read", "message_id": message_id, "typing_indicator": {"type": "text"}}
        _post_message(credentials, body)

    def check_template_file(self, template: dict[str, Any], file: Upload) -> None:
        media.check(file, wanted=template["header_file"])

    def templates(self, credentials: Credentials) -> list[dict[str, Any]]:
        return templates.fetch(credentials)


def _id_of_quoted(message: Message) -> str:
    """Meta's id for it, if it ever passed through Meta."""
    if message.in_reply_to is None:
        return ""
    quoted = Message.objects.get(id=message.in_reply_to)
    sent = quoted.dispatches.filter(webhook=None).order_by("id")
    ids = [*sent.values_list("external_id", flat=True), quoted.external_id]
    return next((each for each in ids if each.startswith("wamid.")), "")


def _send(
    credentials: Credentials,
    recipient: str,
    kind: str,
    content: dict[str, Any],
    reference: str,
    **more: Any,
) -> str:
    body = {
        "recipient_type": "individual",
        "to" if recipient.startswith("+") else "recipient": recipient,
        "type": kind,
        kind: content,
        "biz_opaque_callback_data": reference,
        **more,
    }
    if external_id := _post_message(credentials, body)["messages"].first()["id"].id():
        return external_id
    raise CallFailed(Delivery.UNKNOWN, Problem.OUTAGE)


def _post_message(credentials: Credentials, body: dict[str, Any]) -> LenientJson:
    path = f"{credentials.external_id}/messages"
    return graph.post_json(credentials, path, {"messaging_product": "whatsapp", **body})
