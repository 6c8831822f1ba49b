"""What the settings forms of all channels share."""

from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminPasswordWidget

from inbox.channels import accounts
from inbox.channels.adapter import ChannelAdapter
from inbox.models import ChannelAccount
from tenants.lib.forms import refusals_on
from tenants.models import Member

LONGEST_SECRET = 2000


def secret_field(label: Any, help_text: Any, **options: Any) -> forms.CharField:
    widget = UnfoldAdminPasswordWidget({"autocomplete": "new-password"}, render_value=False)
    return forms.CharField(
        label=label, help_text=help_text, max_length=LONGEST_SECRET, widget=widget, **options
    )


class SettingsForm(forms.ModelForm[ChannelAccount]):
    """A channel's subclass declares its fields, and says below where each one is stored."""

    member: Member
    adapter: ChannelAdapter
    trial = accounts.Trial(is_confirmed=True)
    kind: str

    id_field: str  # names the account at its provider, and cannot be changed
    secret_fields: tuple[str, ...] = ()
    option_fields: tuple[str, ...] = ()

    # What the admin's pages say about this channel.
    introduction: Any
    add_label: Any
    next_step: Any  # shown once an account is saved
    last_heard: Any  # with %(time)s
    guide_template = ""  # shown above the form that adds one
    status_template = ""  # shown above a saved account's form
    # Fields that are shown only while a JavaScript expression over the others is true.
    conditional_fields: ClassVar[dict[str, str]] = {}
    do_not_call_in_templates = True  # they read these from the class

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        site: Any = self.fields["site"]
        site.queryset, site.empty_label = self.member.sites().order_by("id"), None
        if self.instance.pk:
            self.fields[self.id_field].disabled = True
            self.initial.update({self.id_field: self.instance.external_id, **self.instance.options})
            for name in self.secret_fields:
                self.fields[name].required = False
                self.fields[name].widget.attrs["placeholder"] = _("Leave it empty to keep it")

    @classmethod
    def fieldsets(cls) -> list[tuple[Any, dict[str, Any]]]:
        plain = [name for name in cls.declared_fields if name not in cls.secret_fields]
        secrets = (
            _("Secrets, stored encrypted and never shown again"),
            {"fields": cls.secret_fields},
        )
        return [(None, {"fields": [*plain, "site"]}), *([secrets] if cls.secret_fields else [])]

    @classmethod
    def to_store(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Sorts the form's or the API's values into arguments for `accounts`."""
        return {
            "secrets": {name: values.get(name, "") for name in cls.secret_fields},
            "parent_id": values.get("parent_id", ""),
            "options": {name: values[name] for name in cls.option_fields if name in values},
        }

    @property
    def secrets(self) -> dict[str, str]:
        return self.to_store(self.cleaned_data)["secrets"]

    def clean(self) -> None:
        saved = self.instance if self.instance.pk else None
        external_id = self.cleaned_data.get(self.id_field, "")
        if external_id and not saved:
            with refusals_on(self, self.id_field):
                accounts.check_is_new(self.member, self.kind, external_id)
        if not self.errors:
            with refusals_on(self):
                self.try_out(external_id, saved)

    def try_out(self, external_id: str, saved: ChannelAccount | None) -> None:
        values = self.to_store(self.cleaned_data)
        self.trial = accounts.try_settings(self.adapter, external_id, values, saved)
