from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from inbox.access import colleagues_of, labels_of, teams_of
from inbox.models import Label
from inbox.models.rules import Rule
from inbox.routing import actions
from inbox.routing.admin.base import (
    CONDITIONS,
    ORDER,
    ConditionalAdmin,
    ConditionalForm,
    in_words,
    row_choice,
)
from tenants.admin_base import member_of
from tenants.lib.forms import refusals_on


class RuleForm(ConditionalForm):
    team = row_choice(_("Send to the team"), _("Leave as it is"))
    assignee = row_choice(
        _("Give to"),
        _("Leave as it is"),
        _("This takes it from the AI. While they are away or full, its team may get it."),
    )
    add_label_ids = forms.TypedMultipleChoiceField(
        label=_("Add these labels"),
        coerce=int,
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        fields["team"].queryset = teams_of(self.member)
        fields["assignee"].queryset = colleagues_of(self.member)
        fields["add_label_ids"].choices = labels_of(self.member).values_list("id", "name")
        if not fields["add_label_ids"].choices:
            fields["add_label_ids"].help_text = _("There are no labels yet.")
        self.name_empty_choice("priority", _("Leave as it is"))

    def clean(self) -> None:
        if not self.errors:
            with refusals_on(self):
                actions.check_rule(Rule(**self.columns))


@admin.register(Rule)
class RuleAdmin(ConditionalAdmin):
    introduction = _(
        "Rules sort conversations as they come. Every rule that applies is run, from the top "
        "down, and where two disagree the last one wins."
    )
    add_label = _("Add a rule")
    form = RuleForm
    fieldsets = [
        (None, {"fields": ["name", "when"]}),
        CONDITIONS,
        (_("Then"), {"fields": ["team", "assignee", "priority", "add_label_ids"]}),
        ORDER,
    ]
    list_display = ["name", "when", "conditions", "effects", "position", "state"]
    list_select_related = ["site", "label", "team", "assignee__user"]

    @display(description=_("Then"))
    def effects(self, rule: Rule) -> str:
        labels = Label.objects.filter(id__in=rule.add_label_ids)
        named = [
            (_("Team"), rule.team),
            (_("Assignee"), rule.assignee),
            (_("Priority"), rule.get_priority_display()),
            (capfirst(_("labels")), ", ".join(map(str, labels))),
        ]
        return in_words(named) or "-"

    def save_model(self, request: HttpRequest, obj: Rule, form: Any, change: bool) -> None:
        obj.pk = actions.save_rule(member_of(request), obj.pk, form.columns).pk

    def delete_model(self, request: HttpRequest, obj: Rule) -> None:
        actions.delete_rule(member_of(request), obj.pk)
