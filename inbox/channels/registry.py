"""The channels that Balcão sends to. A new one is added here."""

from inbox.channels.adapter import ChannelAdapter, ReplyStyle
from inbox.channels.email.adapter import Email
from inbox.channels.gateway.adapter import Gateway
from inbox.channels.whatsapp.adapter import WhatsApp

ADAPTERS: dict[str, ChannelAdapter] = {
    adapter.kind: adapter for adapter in [WhatsApp(), Email(), Gateway()]
}


def reply_style_of(channel: str) -> ReplyStyle:
    return ADAPTERS[channel].reply_style if channel in ADAPTERS else ReplyStyle.CHAT
