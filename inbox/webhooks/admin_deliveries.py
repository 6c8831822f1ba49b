from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import truncatechars
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST
from unfold.decorators import display

from inbox.admin_base import short_time
from inbox.models import Delivery, Dispatch, Webhook
from inbox.outbox.outcomes import explain
from inbox.webhooks import actions
from tenants.admin_base import Introduced, TenantAdmin, member_of, pill
from tenants.errors import Refused

STATUS_COLOURS = {
    Delivery.DELIVERED: "success",
    Delivery.PENDING: "info",
    Delivery.FAILED: "danger",
}


class ByWebhook(admin.SimpleListFilter):
    title, parameter_name = _("webhook"), "webhook"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        visible = Webhook.objects.visible_to(member_of(request))
        return [(str(webhook.pk), truncatechars(webhook.url, 60)) for webhook in visible]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        chosen = self.value()
        return queryset.filter(webhook=chosen) if chosen in dict(self.lookup_choices) else queryset


class ByStatus(admin.SimpleListFilter):
    title, parameter_name = _("status"), "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return [(status.value, status.label) for status in STATUS_COLOURS]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(status=self.value()) if self.value() in STATUS_COLOURS else queryset


@admin.register(Dispatch)
class DeliveryAdmin(Introduced, TenantAdmin):
    introduction = _("What was sent to your webhooks in the last 30 days, and what is waiting.")
    allowed = frozenset({"view"})
    list_display = ["when", "event", "destination", "state", "attempts", "result", "again"]
    list_filter = [ByStatus, ByWebhook]
    list_select_related = ["webhook"]
    ordering = ["-id"]
    actions = ["resend"]
    fields = readonly_fields = [
        "header",
        "event",
        "destination",
        "thread",
        "state",
        "result",
        "attempts",
        "created_at",
        "attempted_at",
        "again",
    ]

    class Media:
        css = {"all": ["css/channels_admin.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Dispatch]:
        return actions.deliveries_for(member_of(request))

    def get_urls(self) -> Any:
        view = self.admin_site.admin_view(require_POST(self._resend_one))
        return [path("<int:id>/resend/", view, name="resend_delivery"), *super().get_urls()]

    @display(description="webhook-id")
    def header(self, dispatch: Dispatch) -> str:
        return dispatch.webhook_message_id

    @display(description=_("webhook"))
    def destination(self, dispatch: Dispatch) -> str:
        return truncatechars(str(dispatch.webhook), 48)

    @display(description=_("conversation"))
    def thread(self, dispatch: Dispatch) -> str:
        url = reverse("conversation", args=[dispatch.conversation_id])
        return format_html(
            '<a class="channel-link" href="{}">#{}</a>', url, dispatch.conversation_id
        )

    @display(description=_("created"))
    def when(self, dispatch: Dispatch) -> str:
        return short_time(dispatch.created_at)

    @display(description=_("status"))
    def state(self, dispatch: Dispatch) -> str:
        return pill(dispatch.get_status_display(), STATUS_COLOURS[Delivery(dispatch.status)])

    @display(description=_("result"))
    def result(self, dispatch: Dispatch) -> str:
        if dispatch.status == Delivery.DELIVERED:
            return f"HTTP {dispatch.code}"
        if dispatch.status == Delivery.PENDING and dispatch.due_at is None:
            return str(_("Waiting for an earlier event of its conversation."))
        words = explain(dispatch.problem, dispatch.code)
        if words and dispatch.due_at and not dispatch.is_claimed:
            time = formats.time_format(timezone.localtime(dispatch.due_at), "H:i:s")
            return f"{words} " + _("Next attempt at %(time)s.") % {"time": time}
        return words or "-"

    @display(description=_("Resend"))
    def again(self, dispatch: Dispatch) -> str:
        return render_to_string("admin/channels/resend.html", {"dispatch": dispatch})

    @admin.action(description=_("Resend the selected deliveries"))
    def resend(self, request: HttpRequest, queryset: QuerySet[Dispatch]) -> None:
        count, refusals = 0, set()
        for id in queryset.order_by("id").values_list("id", flat=True):
            try:
                actions.resend(member_of(request), id)
                count += 1
            except Refused as error:
                refusals.add(error.message)
        for refusal in refusals:
            messages.error(request, refusal)
        if count:
            text = ngettext(
                "%d delivery will be sent again.", "%d deliveries will be sent again.", count
            )
            messages.success(request, text % count)

    def _resend_one(self, request: HttpRequest, id: int) -> HttpResponse:
        self.resend(request, self.get_queryset(request).filter(id=id))
        return redirect("admin:inbox_dispatch_changelist")
