"""The admin's form for a WhatsApp number."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextInputWidget

from inbox.channels.forms import SettingsForm, secret_field
from inbox.channels.whatsapp.fields import SECRETS, validate_id, validate_token
from inbox.models import Channel


def _id_field(label: Any, help_text: Any, **options: Any) -> forms.CharField:
    options |= {
        "max_length": 100,
        "validators": [validate_id],
        "widget": UnfoldAdminTextInputWidget,
    }
    return forms.CharField(label=label, help_text=help_text, **options)


class AccountForm(SettingsForm):
    kind = Channel.WHATSAPP.value
    id_field = "phone_number_id"
    secret_fields = SECRETS

    introduction = _(
        "Connect a number from Meta’s WhatsApp Cloud API, and its customers arrive in the inbox."
    )
    add_label = _("Connect a number")
    next_step = _("Saved. Now give Meta the callback URL below.")
    last_heard = _("Last heard from Meta: %(time)s")
    status_template = "admin/channels/whatsapp_status.html"

    phone_number_id = _id_field(
        _("Phone number ID"), _("In your Meta app, under WhatsApp, API Setup.")
    )
    parent_id = _id_field(
        _("WhatsApp Business Account ID"),
        _("Under API Setup too. Balcão subscribes your app to it, without which no message comes."),
        required=False,
    )
    access_token = secret_field(
        _("Access token"),
        _("Use a system user’s permanent token: the one under API Setup soon expires."),
        validators=[validate_token],
    )
    app_secret = secret_field(_("App secret"), _("In your Meta app, under App settings, Basic."))
    verify_token = secret_field(
        _("Verify token"), _("Make one up. You will give Meta the same one in the next step.")
    )
