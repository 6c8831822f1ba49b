from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Case, Exists, OuterRef, QuerySet, Subquery, When
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.decorators import display
from unfold.widgets import (
    UnfoldAdminCheckboxSelectMultipleWidget,
    UnfoldAdminTextInputWidget,
    UnfoldBooleanWidget,
)

from inbox.admin_base import DestinationAdmin
from inbox.models import Delivery, Dispatch, EventType, Webhook
from inbox.outbox.outcomes import explain
from inbox.webhooks import actions
from tenants.admin_base import member_of, pill
from tenants.lib.forms import refusals_on
from tenants.models import Member

# A delivery that has been due for this long is not being sent.
OVERDUE = timedelta(minutes=2)


class WebhookForm(forms.ModelForm[Webhook]):
    member: Member

    url = forms.CharField(
        label="URL",
        max_length=2000,
        widget=UnfoldAdminTextInputWidget({"placeholder": "https://example.com/balcao"}),
    )
    events = forms.MultipleChoiceField(
        label=_("Events"),
        initial=EventType.values,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )
    sites = forms.TypedMultipleChoiceField(
        label=_("Sites"),
        help_text=_("Leave them all unticked for every site that you can see."),
        coerce=int,
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )
    new_secret = forms.BooleanField(
        label=_("Replace the signing secret"),
        help_text=_("For a day after you save, requests are signed with both."),
        required=False,
        widget=UnfoldBooleanWidget,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        sites: Any = self.fields["sites"]
        sites.choices = self.member.sites().order_by("name").values_list("id", "name")
        sites.initial = self.instance.site_ids
        events: Any = self.fields["events"]
        events.choices = [(value, f"{label} ({value})") for value, label in EventType.choices]

    def clean(self) -> None:
        with refusals_on(self):
            if "url" in self.cleaned_data:
                actions.check_url(self.cleaned_data["url"])
            if self.instance.pk is None:
                actions.check_room(self.member)


@admin.register(Webhook)
class WebhookAdmin(DestinationAdmin):
    introduction = _(
        "A webhook tells your own program about public messages, handoffs and resolutions. "
        "Each request is signed, and is tried again for a day if it fails."
    )
    add_label = _("Add a webhook")
    form = WebhookForm
    list_display = ["url", "health", "last_problem", "deliveries"]
    readonly_fields = ["health", "last_problem", "deliveries"]
    ordering = ["-id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Webhook]:
        """Each conversation has its own queue, so one can be stuck while the newest get through."""
        theirs = Dispatch.objects.filter(webhook=OuterRef("id"))
        last = theirs.filter(attempts__gt=0).order_by("-id")
        waiting = theirs.filter(due_at__isnull=False)
        retried = waiting.exclude(problem="").order_by("id")
        return Webhook.objects.visible_to(member_of(request)).annotate(
            last_status=Subquery(last.values("status")[:1]),
            last_cause=Coalesce(retried.values("problem")[:1], last.values("problem")[:1]),
            last_code=Case(
                When(Exists(retried), retried.values("code")[:1]), default=last.values("code")[:1]
            ),
            is_overdue=Exists(waiting.filter(due_at__lt=timezone.now() - OVERDUE)),
        )

    def get_fields(self, request: HttpRequest, obj: Webhook | None = None) -> Any:
        fields = ["url", "events", "sites"]
        return [*fields, "is_active", "new_secret", *self.readonly_fields] if obj else fields

    @display(description=_("status"))
    def health(self, webhook: Any) -> str:
        if not webhook.is_active:
            return pill(_("Turned off"))
        if webhook.last_cause:
            return pill(_("Failing"), "danger")
        if webhook.is_overdue:
            return pill(_("Delayed"), "warning")
        if webhook.last_status == Delivery.DELIVERED:
            return pill(_("Working"), "success")
        return pill(_("Sending") if webhook.last_status else _("Waiting for an event"), "info")

    @display(description=_("problem"))
    def last_problem(self, webhook: Any) -> str:
        if webhook.is_overdue and not webhook.last_cause:
            return str(_("Deliveries are waiting to be sent. Check that the outbox worker runs."))
        return explain(webhook.last_cause or "", webhook.last_code) or "-"

    @display(description=_("deliveries"))
    def deliveries(self, webhook: Webhook) -> str:
        url = f"{reverse('admin:inbox_dispatch_changelist')}?webhook={webhook.pk}"
        return format_html('<a class="channel-link" href="{}">{}</a>', url, _("See deliveries"))

    def save_model(self, request: Any, obj: Webhook, form: Any, change: bool) -> None:
        member, data = member_of(request), form.cleaned_data
        values = {"url": data["url"], "events": data["events"], "site_ids": data["sites"]}
        if not change:
            made, request.new_secret = actions.create(member, **values)
            obj.pk = made.pk
            return
        actions.change(member, obj.pk, values | {"is_active": data["is_active"]})
        if data["new_secret"]:
            request.new_secret = actions.replace_secret(member, obj.pk)[1]

    def response_add(self, request: HttpRequest, obj: Webhook, *args: Any, **kwargs: Any) -> Any:
        return self._show_secret(request, obj)

    def response_change(self, request: HttpRequest, obj: Webhook) -> HttpResponse:
        if hasattr(request, "new_secret"):
            return self._show_secret(request, obj)
        return super().response_change(request, obj)

    def delete_model(self, request: HttpRequest, obj: Webhook) -> None:
        actions.remove(member_of(request), obj.pk)

    def _show_secret(self, request: Any, webhook: Webhook) -> HttpResponse:
        """On a page of its own: a flash message would carry it through a cookie."""
        page = {"title": _("Signing secret"), "webhook": webhook, "secret": request.new_secret}
        context = self.admin_site.each_context(request) | page
        return TemplateResponse(request, "admin/channels/secret.html", context)
