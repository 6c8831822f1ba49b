from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display
from unfold.widgets import UnfoldAdminPasswordWidget, UnfoldAdminTextInputWidget

from inbox.channels import accounts
from inbox.channels.whatsapp.fields import LONGEST_SECRET, SECRETS, validate_id, validate_token
from inbox.models import Channel, ChannelAccount
from inbox.outbox.admin_base import DestinationAdmin, pill, refusals_on, short_time
from tenants.admin_base import member_of
from tenants.models import Member


def _id_field(label: Any, help_text: Any, **options: Any) -> forms.CharField:
    options |= {
        "max_length": 100,
        "validators": [validate_id],
        "widget": UnfoldAdminTextInputWidget,
    }
    return forms.CharField(label=label, help_text=help_text, **options)


def _secret_field(label: Any, help_text: Any, **options: Any) -> forms.CharField:
    widget = UnfoldAdminPasswordWidget({"autocomplete": "new-password"}, render_value=False)
    return forms.CharField(
        label=label, help_text=help_text, max_length=LONGEST_SECRET, widget=widget, **options
    )


class AccountForm(forms.ModelForm[ChannelAccount]):
    member: Member

    phone_number_id = _id_field(
        _("Phone number ID"), _("In your Meta app, under WhatsApp, API Setup.")
    )
    parent_id = _id_field(
        _("WhatsApp Business Account ID"),
        _("Its approved templates are offered. If left empty, the first message fills it in."),
        required=False,
    )
    access_token = _secret_field(
        _("Access token"),
        _("Use a system user’s permanent token: the one under API Setup soon expires."),
        validators=[validate_token],
    )
    app_secret = _secret_field(_("App secret"), _("In your Meta app, under App settings, Basic."))
    verify_token = _secret_field(
        _("Verify token"), _("Make one up. You will give Meta the same one in the next step.")
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        site: Any = self.fields["site"]
        site.queryset, site.empty_label = self.member.sites().order_by("id"), None
        if self.instance.pk:
            self.fields["phone_number_id"].disabled = True
            self.initial["phone_number_id"] = self.instance.external_id
            for name in SECRETS:
                self.fields[name].required = False
                self.fields[name].widget.attrs["placeholder"] = _("Leave it empty to keep it")

    @property
    def secrets(self) -> dict[str, str]:
        return {name: self.cleaned_data.get(name, "") for name in SECRETS}

    def clean(self) -> None:
        if self.instance.pk and any(self.secrets.values()):
            with refusals_on(self):
                accounts.kept_secrets(self.instance, self.secrets)
        elif not self.instance.pk and (given := self.cleaned_data.get("phone_number_id")):
            with refusals_on(self, "phone_number_id"):
                accounts.check_is_new(self.member, Channel.WHATSAPP, given)


@admin.register(ChannelAccount)
class AccountAdmin(DestinationAdmin):
    introduction = _(
        "Connect a number from Meta’s WhatsApp Cloud API, and its customers arrive in the inbox."
    )
    add_label = _("Connect a number")
    form = AccountForm
    change_form_outer_before_template = "admin/channels/account_status.html"
    list_display = ["number", "site", "state", "remarks"]
    list_select_related = ["site"]
    ordering = ["-id"]
    fieldsets = [
        (None, {"fields": ["phone_number_id", "parent_id", "site"]}),
        (_("Secrets, stored encrypted and never shown again"), {"fields": SECRETS}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ChannelAccount]:
        return ChannelAccount.objects.visible_to(member_of(request))

    @display(description=_("number"))
    def number(self, account: ChannelAccount) -> str:
        return str(account)

    @display(description=_("status"))
    def state(self, account: ChannelAccount) -> str:
        if account.breakage:
            return pill("danger", _("Broken"))
        if account.last_heard_at:
            return pill("success", _("Working"))
        return pill("info", _("No message yet"))

    @display(description=_("remarks"))
    def remarks(self, account: ChannelAccount) -> str:
        if account.breakage or not account.last_heard_at:
            return account.get_breakage_display() or "-"
        return _("Last heard from Meta: %(time)s") % {"time": short_time(account.last_heard_at)}

    def save_model(
        self, request: HttpRequest, obj: ChannelAccount, form: Any, change: bool
    ) -> None:
        member, values = member_of(request), (obj.site, form.secrets, obj.parent_id)
        if change:
            accounts.change(member, obj.pk, *values)
        else:
            external_id = form.cleaned_data["phone_number_id"]
            obj.pk = accounts.connect(member, Channel.WHATSAPP.value, external_id, *values).pk

    def response_add(self, request: HttpRequest, obj: Any, *args: Any, **kwargs: Any) -> Any:
        messages.success(request, _("Saved. Now give Meta the callback URL below."))
        return redirect("admin:inbox_channelaccount_change", obj.pk)

    def delete_model(self, request: HttpRequest, obj: ChannelAccount) -> None:
        accounts.disconnect(member_of(request), obj.pk)
