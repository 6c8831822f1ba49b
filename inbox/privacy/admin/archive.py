import re
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.decorators import display

from inbox.models import Conversation
from inbox.privacy import actions
from tenants.admin_base import Introduced, TenantAdmin, member_of
from tenants.errors import NotFound
from tenants.models import Grant

VERBS: dict[str, Callable[[Grant, int], None]] = {
    "restore": actions.restore,
    "hold": partial(actions.set_legal_hold, is_held=True),
    "release": partial(actions.set_legal_hold, is_held=False),
}


@admin.register(Conversation)
class ArchiveAdmin(Introduced, TenantAdmin):
    introduction = _(
        "Archived conversations wait here until they are deleted for good, beside those under a "
        "legal hold. To put another on hold, search for its number or the customer’s name."
    )
    allowed = frozenset({"view"})
    list_display = ["number", "person", "site_name", "last_message", "kept_until"]
    fields = readonly_fields = list_display
    ordering = ["-id"]
    search_fields = ["contact__name"]
    search_help_text = _("Number or name")
    show_full_result_count = False
    actions = ["restore_chosen", "hold_chosen", "release_chosen"]
    change_form_outer_after_template = "admin/privacy/conversation.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Conversation]:
        kept = Conversation.objects.kept_for(member_of(request))
        return kept.select_related("contact", "site", "organization")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Conversation], search_term: str
    ) -> tuple[QuerySet[Conversation], bool]:
        typed = search_term.strip()
        if not typed:
            return queryset.filter(Q(archived_at__isnull=False) | Q(legal_hold=True)), False
        if number := re.fullmatch(r"#?([0-9]{1,18})", typed):
            return queryset.filter(id=number[1]), False
        return queryset.filter(contact__name__icontains=typed), False

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.change_one))
        return [
            *(
                path(f"<int:object_id>/{verb}/", view, {"verb": verb}, f"inbox_conversation_{verb}")
                for verb in VERBS
            ),
            *super().get_urls(),
        ]

    @display(description=_("conversation"), ordering="id")
    def number(self, conversation: Conversation) -> str:
        return str(conversation)

    @display(description=_("contact"))
    def person(self, conversation: Conversation) -> str:
        url = reverse("admin:inbox_contact_change", args=[conversation.contact_id])
        return format_html('<a href="{}">{}</a>', url, conversation.contact)

    @display(description=_("site"))
    def site_name(self, conversation: Conversation) -> str:
        return conversation.site.name

    @display(description=_("last message"), ordering="last_message_at")
    def last_message(self, conversation: Conversation) -> str:
        return formats.date_format(timezone.localtime(conversation.last_message_at))

    @display(description=_("status"))
    def kept_until(self, conversation: Conversation) -> Any:
        if conversation.legal_hold:
            return (
                _("Archived, under a legal hold")
                if conversation.archived_at
                else _("Under a legal hold")
            )
        if conversation.archived_at is None:
            return _("In the inbox")
        grace = timedelta(days=conversation.organization.inbox_retention_grace_days)
        day = formats.date_format(timezone.localtime(conversation.archived_at + grace))
        return _("Archived, to be deleted after %(day)s") % {"day": day}

    @admin.action(description=_("Restore"))
    def restore_chosen(self, request: HttpRequest, chosen: QuerySet[Conversation]) -> None:
        self._apply("restore", request, chosen)

    @admin.action(description=_("Put on legal hold"))
    def hold_chosen(self, request: HttpRequest, chosen: QuerySet[Conversation]) -> None:
        self._apply("hold", request, chosen)

    @admin.action(description=_("Lift the legal hold"))
    def release_chosen(self, request: HttpRequest, chosen: QuerySet[Conversation]) -> None:
        self._apply("release", request, chosen)

    def change_one(self, request: HttpRequest, object_id: int, verb: str) -> HttpResponse:
        chosen = self.get_queryset(request).filter(id=object_id)
        contact_id = get_object_or_404(chosen).contact_id
        self._apply(verb, request, chosen)
        return redirect("admin:inbox_contact_change", contact_id)

    def _apply(self, verb: str, request: HttpRequest, chosen: QuerySet[Conversation]) -> None:
        gone = 0
        for conversation_id in chosen.order_by("-id").values_list("id", flat=True):
            try:
                VERBS[verb](member_of(request), conversation_id)
            except NotFound:
                gone += 1
        if gone:
            messages.warning(request, _("Some had already been deleted for good."))
        else:
            messages.success(request, _("Done."))
