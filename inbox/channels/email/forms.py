"""The admin's form for a mailbox."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from inbox.channels.adapter import WrongSetting
from inbox.channels.email import fields, mailbox
from inbox.channels.email.mailbox import Mailbox, Provider, Security
from inbox.channels.forms import SettingsForm, secret_field
from inbox.models import Breakage, Channel, ChannelAccount

SERVER_FIELDS = [
    f"{protocol}_{name}" for protocol in ("imap", "smtp") for name in ("host", "port", "security")
]
WITH_OAUTH = "provider?.endsWith('_oauth')"


def _text(label: Any, help_text: Any = "", **options: Any) -> forms.CharField:
    usual = {
        "required": False,
        "max_length": fields.LONGEST_SETTING,
        "validators": [fields.validate_one_line],
        "widget": widgets.UnfoldAdminTextInputWidget({"autocomplete": "off"}),
    }
    return forms.CharField(label=label, help_text=help_text, **usual | options)


def _number(label: Any, help_text: Any, **options: Any) -> forms.IntegerField:
    widget = widgets.UnfoldAdminIntegerFieldWidget
    return forms.IntegerField(
        label=label, help_text=help_text, required=False, widget=widget, **options
    )


def _choice(label: Any, choices: Any, **options: Any) -> forms.ChoiceField:
    widget = widgets.UnfoldAdminSelectWidget
    return forms.ChoiceField(label=label, choices=choices, required=False, widget=widget, **options)


def _security(label: Any) -> forms.ChoiceField:
    return _choice(label, [("", _("As usual for the port")), *Security.choices])


class MailboxForm(SettingsForm):
    kind = Channel.EMAIL.value
    id_field = "address"
    secret_fields = ("password", "oauth_client_secret")
    option_fields = mailbox.OPTIONS

    introduction = _(
        "Connect a support mailbox. Mail that arrives from then on is answered here, and nothing "
        "in the mailbox is changed."
    )
    add_label = _("Connect a mailbox")
    next_step = _("The mailbox was saved.")
    last_heard = _("Last checked or received: %(time)s")
    status_template = "admin/channels/email_status.html"
    conditional_fields = {
        **dict.fromkeys(SERVER_FIELDS, f"provider == '{Provider.OTHER}'"),
        **dict.fromkeys(["oauth_client_id", "oauth_client_secret"], WITH_OAUTH),
        "oauth_tenant": f"provider == '{Provider.MICROSOFT_OAUTH}'",
        "password": f"!{WITH_OAUTH}",
    }

    address = _text(
        _("E-mail address"),
        _("The one that customers write to."),
        required=True,
        max_length=fields.LONGEST_ADDRESS,
        validators=[fields.validate_address],
    )
    provider = _choice(_("Provider"), Provider.choices, initial=Provider.OTHER.value)
    username = _text(_("Username"), _("Leave it empty if it is the address."))
    password = secret_field(
        _("Password"),
        _("Gmail takes only an app password, made under Security in the Google account."),
        required=False,
        validators=[fields.validate_one_line],
    )
    oauth_client_id = _text(
        _("Client ID"),
        _("Of a web application that you register with the provider. You sign in after saving."),
    )
    oauth_client_secret = secret_field(_("Client secret"), "", required=False)
    oauth_tenant = _text(_("Directory (tenant) ID"), _("On the application’s overview page."))
    imap_host = _text(
        _("IMAP server"),
        _("Leave it empty if a forwarder will post the mail to Balcão instead."),
        validators=[fields.validate_host],
    )
    imap_port = _number(_("IMAP port"), _("Usually 993."), **fields.PORTS)
    imap_security = _security(_("IMAP encryption"))
    smtp_host = _text(_("SMTP server"), validators=[fields.validate_host])
    smtp_port = _number(_("SMTP port"), _("Usually 465 or 587."), **fields.PORTS)
    smtp_security = _security(_("SMTP encryption"))
    name = _text(_("Sender’s name"), _("Leave it empty for the organization’s."))
    signature = _text(
        _("Signature"),
        _("Ends every reply. {operator} becomes the name of whoever wrote it."),
        max_length=fields.LONGEST_SIGNATURE,
        validators=[],
        widget=widgets.UnfoldAdminTextareaWidget({"rows": 4}),
    )
    distrust_senders = forms.BooleanField(
        label=_("Never count senders as verified"),
        help_text=_(
            "Turn this on if your mail server adds no Authentication-Results header, "
            "since a sender could then forge one."
        ),
        required=False,
        widget=widgets.UnfoldBooleanSwitchWidget,
    )
    poll_seconds = _number(
        _("Seconds between checks for new mail"),
        "",
        initial=mailbox.DEFAULT_POLL_SECONDS,
        min_value=1,
        max_value=mailbox.MAX_POLL_SECONDS,
    )

    @classmethod
    def fieldsets(cls) -> list[tuple[Any, dict[str, Any]]]:
        login = ["username", "password", "oauth_client_id", "oauth_client_secret", "oauth_tenant"]
        return [
            (None, {"fields": ["address", "provider", *login, *SERVER_FIELDS, "distrust_senders"]}),
            (_("Replies"), {"fields": ["name", "signature", "site", "poll_seconds"]}),
        ]

    @classmethod
    def to_store(cls, values: dict[str, Any]) -> dict[str, Any]:
        secrets = {name: values.get(name, "") for name in mailbox.SECRETS}
        return super().to_store(values) | {"secrets": secrets}

    @property
    def mailbox(self) -> Mailbox:
        """As it is saved, for the status above the form."""
        return Mailbox.without_secrets(self.instance)

    def clean_address(self) -> str:
        return str(self.cleaned_data["address"]).lower()

    def try_out(self, external_id: str, saved: ChannelAccount | None) -> None:
        try:
            super().try_out(external_id, saved)
        except WrongSetting as error:
            if error.breakage != Breakage.SIGN_IN:  # which is the step after saving
                raise
