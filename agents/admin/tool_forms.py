"""The forms of tools and MCP servers. Their lists are typed one entry a line."""

from typing import Any

from django import forms
from django.core.validators import MaxLengthValidator
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from unfold.widgets import (
    UnfoldAdminCheckboxSelectMultipleWidget,
    UnfoldAdminTextareaWidget,
    UnfoldAdminTextInputWidget,
    UnfoldBooleanWidget,
)

from agents.models import Tool, ToolServer
from agents.tools import actions, servers
from agents.tools.definitions import MAX_TEXT_LENGTH
from tenants.errors import Refused
from tenants.lib.forms import refusals_on
from tenants.models import Member


def _lines_field(label: Any, help_text: Any, example: Any = "", rows: int = 2) -> forms.CharField:
    attributes = {"rows": rows, "placeholder": example, "autocomplete": "off"}
    return forms.CharField(
        label=label,
        help_text=help_text,
        required=False,
        max_length=10_000,
        widget=UnfoldAdminTextareaWidget(attributes),
    )


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _pairs(text: str, separator: str) -> dict[str, str]:
    pairs = [line.partition(separator) for line in _lines(text)]
    if not all(found for _name, found, _value in pairs):
        message = _("Each line needs a name, then “%(separator)s”, then a value.")
        raise forms.ValidationError(message % {"separator": separator})
    return {name.strip(): value.strip() for name, _found, value in pairs}


class EndpointForm(forms.ModelForm[Any]):
    member: Member

    headers = _lines_field(
        _("Headers"),
        _("One a line. They are stored encrypted, and never shown again."),
        "Authorization: Bearer …",
    )
    no_headers = forms.BooleanField(
        label=_("Remove the saved headers"), required=False, widget=UnfoldBooleanWidget
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if site := self.fields.get("site"):
            assert isinstance(site, forms.ModelChoiceField)
            site.queryset = self.member.sites()
            site.empty_label = _("All sites") if self.member.site_ids is None else None
        if self.instance.encrypted_headers:
            self.fields["headers"].help_text = _("Some are saved. Leave this empty to keep them.")

    def clean_headers(self) -> dict[str, str]:
        return _pairs(self.cleaned_data["headers"], ":")

    def values(self, names: list[str]) -> dict[str, Any]:
        data = self.cleaned_data
        values = {name: data[name] for name in [*names, "name", "url", "is_active"] if name in data}
        if "site" in data:
            values["site_id"] = data["site"] and data["site"].pk
        if data["headers"] or data["no_headers"]:
            values["headers"] = data["headers"]
        return values


class ToolForm(EndpointForm):
    parameter_lines = _lines_field(
        _("Parameters"),
        _(
            "One a line: name | what it is | pattern. The pattern is optional. Those that the URL "
            "does not name go in the query of a GET, or in the JSON body of a POST."
        ),
        _("order | order number | [0-9]{5}"),
    )
    example_lines = _lines_field(
        _("Examples"),
        _("One a line: three or more ways in which customers ask for this."),
        _("Where is my order 12345?"),
        rows=4,
    )
    try_arguments = _lines_field(_("Values"), _("One a line."), _("order = 12345"))
    try_customer = forms.CharField(
        label=_("As the customer"),
        help_text=_("The id, e-mail or phone that tools are given. Empty for someone unverified."),
        required=False,
        max_length=255,
        widget=UnfoldAdminTextInputWidget,
    )
    try_writes = forms.BooleanField(
        label=_("Really make the change"), required=False, widget=UnfoldBooleanWidget
    )
    SHOWN_AS = {"parameters": "parameter_lines", "examples": "example_lines"}

    class Meta:
        help_texts = {
            "name": _("For the AI, as in order_status."),
            "description": _("Tells a generative model what it does, and when to call it."),
            "url": _(
                "It may hold a parameter, as {order}, and {contact.external_id}, {contact.phone} "
                "or {contact.email}. Without one of those three, anybody can use the tool."
            ),
            "approval": _("An operator sees what would be done, and approves or rejects it."),
            "read_only": _("For a POST that only looks something up."),
            "reply_template": _(
                "With parameters, as {order}, and fields of the result, as {result.status}. "
                "A sentence is left out if the result lacks its field."
            ),
            "other_reply_template": _("Optional. For customers who write in its language."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["example_lines"] = "\n".join(self.instance.examples)
        self.initial["parameter_lines"] = "\n".join(
            f"{each['name']} | {each['description']} | {each['pattern']}".rstrip(" |")
            for each in self.instance.parameters
        )
        for name in self.fields.keys() & {"description", "reply_template", "other_reply_template"}:
            self.fields[name].widget.attrs["rows"] = 2
            self.fields[name].validators.append(MaxLengthValidator(MAX_TEXT_LENGTH))

    def clean_parameter_lines(self) -> list[dict[str, str]]:
        # The pattern comes last, and so may have a | of its own.
        rows = [
            (*line.split("|", 2), "", "") for line in _lines(self.cleaned_data["parameter_lines"])
        ]
        keys = ("name", "description", "pattern")
        return [{key: cell.strip() for key, cell in zip(keys, row, strict=False)} for row in rows]

    def clean_try_arguments(self) -> dict[str, str]:
        return _pairs(self.cleaned_data["try_arguments"], "=") if "try" in self.data else {}

    def clean(self) -> None:
        if self.errors:
            return
        blank = Tool(organization_id=self.member.organization_id)
        self.as_described = (
            actions.tool_for(self.member, self.instance.pk) if self.instance.pk else blank
        )
        try:
            actions.prepare(self.member, self.as_described, self.tool_values())
        except Refused as refusal:
            field = self.SHOWN_AS.get(refusal.field or "", refusal.field)
            self.add_error(field if field in self.fields else None, refusal.message)

    def tool_values(self) -> dict[str, Any]:
        plain = ["description", "method", "approval", "read_only"]
        return self.values([*plain, "reply_template", "other_reply_template"]) | {
            "parameters": self.cleaned_data["parameter_lines"],
            "examples": _lines(self.cleaned_data["example_lines"]),
        }


class ToolServerForm(EndpointForm):
    instance: ToolServer

    allowed = forms.MultipleChoiceField(
        label=_("Tools that the AI may call"),
        help_text=_(
            "Balcão fills in an argument called customer_id, customer_email or customer_phone. "
            "A tool that is told the customer in no such way can be used by anybody who writes."
        ),
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )
    approval = forms.MultipleChoiceField(
        label=_("Of those, the ones that need approval"),
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )

    class Meta:
        help_texts = {"url": _("Its streamable HTTP address, as in https://shop.example/mcp.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: Any = self.fields
        offered = self.instance.offered
        fields["approval"].choices = [(each["name"], each["name"]) for each in offered]
        fields["allowed"].choices = [
            (each["name"], f"{each['name']}: {Truncator(each['description']).chars(120)}")
            for each in offered
        ]
        if self.instance.pk:
            self.initial["allowed"] = servers.allowed_on(self.instance)
            self.initial["approval"] = servers.approval_on(self.instance)

    def clean(self) -> None:
        if not self.errors:
            with refusals_on(self):
                self.offered = servers.examine(self.member, self.instance.pk, self.values([]))

    def server_values(self) -> dict[str, Any]:
        still_there = {each["name"] for each in self.offered}
        allowed = [name for name in self.cleaned_data["allowed"] if name in still_there]
        approval = [name for name in self.cleaned_data["approval"] if name in allowed]
        return self.values([]) | {"offered": self.offered, "tools": allowed, "approval": approval}
