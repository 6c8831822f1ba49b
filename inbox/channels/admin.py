from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display

from inbox.admin_base import DestinationAdmin, short_time
from inbox.channels import accounts
from inbox.channels.forms import SettingsForm
from inbox.channels.registry import ADAPTERS
from inbox.models import ChannelAccount
from tenants.admin_base import member_of, pill


def _forms() -> dict[str, type[SettingsForm]]:
    return {kind: each.settings_form for kind, each in ADAPTERS.items() if each.settings_form}


def _form_for(request: HttpRequest, account: ChannelAccount | None) -> type[SettingsForm]:
    """The address of the page that adds one names its channel as `?kind=`."""
    forms = _forms()
    kind = account.kind if account else request.GET.get("kind", next(iter(forms)))
    if kind not in forms:
        raise Http404
    return forms[kind]


@admin.register(ChannelAccount)
class AccountAdmin(DestinationAdmin):
    list_before_template = "admin/channels/introduction.html"
    change_form_outer_before_template = "admin/channels/account_status.html"
    list_display = ["address_shown", "channel", "site", "state", "remarks"]
    list_select_related = ["site"]
    ordering = ["-id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ChannelAccount]:
        return ChannelAccount.objects.visible_to(member_of(request)).filter(kind__in=_forms())

    @property
    def settings_forms(self) -> list[type[SettingsForm]]:
        return list(_forms().values())

    @property
    def conditional_fields(self) -> dict[str, str]:
        return {
            name: rule
            for form in self.settings_forms
            for name, rule in form.conditional_fields.items()
        }

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, *args, form=_form_for(request, obj), **kwargs)
        form.adapter = ADAPTERS[form.kind]
        return form

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        return _form_for(request, obj).fieldsets()

    @display(description=_("number or address"))
    def address_shown(self, account: ChannelAccount) -> str:
        return str(account)

    @display(description=_("channel"))
    def channel(self, account: ChannelAccount) -> str:
        return str(ADAPTERS[account.kind].label)

    @display(description=_("status"))
    def state(self, account: ChannelAccount) -> str:
        if account.trouble:
            return pill(_("Broken"), "danger")
        if account.last_heard_at:
            return pill(_("Working"), "success")
        return pill(_("No message yet"), "info")

    @display(description=_("remarks"))
    def remarks(self, account: ChannelAccount) -> str:
        if account.trouble or not account.last_heard_at:
            return account.trouble or "-"
        return _forms()[account.kind].last_heard % {"time": short_time(account.last_heard_at)}

    def save_model(
        self, request: HttpRequest, obj: ChannelAccount, form: Any, change: bool
    ) -> None:
        member, values = member_of(request), form.to_store(form.cleaned_data)
        values["poll_cursor"] = form.trial.poll_cursor
        if not form.trial.is_confirmed:
            text = _("The provider did not confirm the settings. They are tried again every hour.")
            messages.warning(request, text)
        if change:
            accounts.change(member, obj.pk, obj.site, **values)
        else:
            obj.kind, external_id = form.kind, form.cleaned_data[form.id_field]
            obj.pk = accounts.connect(member, obj.kind, external_id, obj.site, **values).pk

    def response_add(self, request: HttpRequest, obj: Any, *args: Any, **kwargs: Any) -> Any:
        messages.success(request, _form_for(request, obj).next_step)
        return redirect("admin:inbox_channelaccount_change", obj.pk)

    def delete_model(self, request: HttpRequest, obj: ChannelAccount) -> None:
        accounts.disconnect(member_of(request), obj.pk)
