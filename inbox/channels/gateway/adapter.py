"""A gateway's inbox as a channel. What comes in takes the routes in `views.py` instead."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from unfold.widgets import UnfoldAdminTextInputWidget

from inbox.channels.adapter import ChannelAdapter, Credentials, WrongSetting
from inbox.channels.forms import SettingsForm
from inbox.channels.gateway import sending
from inbox.channels.gateway.inboxes import GATEWAY_URL, LONGEST_NAME, LONGEST_URL
from inbox.channels.serializers import AccountSerializer, SettingsSerializers
from inbox.models import Channel, ChannelAccount, Message
from inbox.outbox.destinations import Part
from inbox.outbox.target_urls import check_url
from tenants.api.fields import OPTIONAL, OPTIONAL_TEXT, LeavesOutNulls, RefusesUnknownFields, Text
from tenants.errors import Refused


class InboxForm(SettingsForm):
    kind = Channel.GATEWAY.value
    id_field = "name"
    option_fields = (GATEWAY_URL,)

    introduction = _("Evolution API and WAHA connect to Balcão as they do to Chatwoot.")
    add_label = _("Connect a gateway")
    next_step = _("Saved. Now give the gateway the values below.")
    last_heard = _("Last heard from the gateway: %(time)s")
    guide_template = status_template = "admin/channels/gateway_guide.html"

    name = forms.CharField(
        label=_("Inbox name"), max_length=LONGEST_NAME, widget=UnfoldAdminTextInputWidget
    )
    gateway_url = forms.CharField(
        label=_("The gateway’s webhook URL"),
        help_text=_("Where replies are posted. WAHA shows it once its Chatwoot app is saved."),
        required=False,
        max_length=LONGEST_URL,
        widget=UnfoldAdminTextInputWidget,
    )


class InboxSettings(LeavesOutNulls):
    gateway_url = serializers.CharField(
        max_length=LONGEST_URL, help_text="Where the gateway takes replies.", **OPTIONAL_TEXT
    )
    site = serializers.CharField(max_length=50, **OPTIONAL)


class NewInboxSerializer(InboxSettings):
    kind = serializers.ChoiceField([Channel.GATEWAY.value])
    name = Text(max_length=LONGEST_NAME)


class InboxChangeSerializer(RefusesUnknownFields, InboxSettings):
    pass


class InboxSerializer(AccountSerializer):
    name = serializers.CharField(source="external_id")
    inbox_identifier = serializers.CharField(source="path_key", help_text="For WAHA.")
    gateway_url = serializers.SerializerMethodField()

    class Meta(AccountSerializer.Meta):
        fields = [
            *(name for name in AccountSerializer.Meta.fields if name != "webhook_url"),
            *("name", "inbox_identifier", "gateway_url"),
        ]

    def get_gateway_url(self, account: ChannelAccount) -> str | None:
        return account.options.get(GATEWAY_URL) or None


class Gateway(ChannelAdapter):
    kind = Channel.GATEWAY.value
    label = Channel.GATEWAY.label
    icon = "phone"
    settings_form = InboxForm
    settings_serializers = SettingsSerializers(
        NewInboxSerializer, InboxChangeSerializer, InboxSerializer
    )

    def check_account(self, credentials: Credentials) -> Any:
        """Only the URL's shape: a gateway has nothing that can be asked without sending."""
        if url := credentials.options.get(GATEWAY_URL):
            try:
                check_url(url)
            except Refused as refusal:
                raise WrongSetting(refusal.message, GATEWAY_URL) from None

    def parts(self, message: Message) -> list[Part]:
        return sending.parts(message)

    def send(self, credentials: Credentials, recipient: str, part: Part, reference: str) -> str:
        sending.send(credentials, part)
        return ""
