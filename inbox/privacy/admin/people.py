from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.decorators import display

from inbox.contacts.lookup import ids_shown_as, with_phone
from inbox.models import Contact, Conversation
from inbox.privacy import actions
from inbox.privacy.export import as_download
from inbox.privacy.people import people_of, with_email
from inbox.templatetags.inbox_format import day_and_time
from tenants.admin_base import Introduced, TenantAdmin, member_of
from tenants.errors import Refused


@admin.register(Contact)
class PersonAdmin(Introduced, TenantAdmin):
    introduction = _(
        "When someone asks for their data or its erasure, find them here by phone, e-mail or "
        "name. One person may be several contacts."
    )
    allowed = frozenset({"view"})
    list_display = ["person", "phone_number", "email_address", "first_seen"]
    fields = readonly_fields = list_display
    ordering = ["-id"]
    search_fields = ["name"]
    search_help_text = _("Phone, e-mail or name")
    change_form_outer_after_template = "admin/privacy/person.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Contact]:
        return people_of(member_of(request))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Contact], search_term: str
    ) -> tuple[QuerySet[Contact], bool]:
        if typed := search_term.strip():
            by_phone = with_phone(member_of(request), typed)
            queryset = queryset.filter(
                by_phone
                | with_email(typed)
                | Q(name__icontains=typed)
                | Q(id__in=ids_shown_as(typed))
            )
        return queryset, False

    def get_urls(self) -> list[URLPattern]:
        def route(verb: str) -> URLPattern:
            view = self.admin_site.admin_view(require_POST(getattr(self, verb)))
            return path(f"<int:object_id>/{verb}/", view, name=f"inbox_contact_{verb}")

        return [route("export"), route("erase"), *super().get_urls()]

    def render_change_form(
        self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any
    ) -> Any:
        theirs = Conversation.objects.kept_for(member_of(request)).filter(contact=kwargs["obj"])
        context["conversations"] = theirs.select_related("site").order_by("-id")
        context["remains"] = actions.what_would_remain(member_of(request), kwargs["obj"])
        return super().render_change_form(request, context, *args, **kwargs)

    @display(description=_("name"))
    def person(self, contact: Contact) -> str:
        return str(contact)

    @display(description=_("Phone"))
    def phone_number(self, contact: Contact) -> str:
        return contact.phone or "–"

    @display(description=_("E-mail"))
    def email_address(self, contact: Contact) -> str:
        return contact.email or "–"

    @display(description=_("known since"), ordering="id")
    def first_seen(self, contact: Contact) -> Any:
        return day_and_time(timezone.localtime(contact.created_at))

    def export(self, request: HttpRequest, object_id: int) -> FileResponse:
        contact = get_object_or_404(self.get_queryset(request), id=object_id)
        return as_download(actions.export_person(member_of(request), contact.pk), contact.pk)

    def erase(self, request: HttpRequest, object_id: int) -> HttpResponse:
        contact = get_object_or_404(self.get_queryset(request), id=object_id)
        try:
            if not request.POST.get("confirmed"):
                raise Refused("required", str(_("Tick the box to confirm.")))
            remains = actions.erase_person(member_of(request), contact.pk)
        except Refused as refusal:
            messages.error(request, refusal.message)
            return redirect("admin:inbox_contact_change", contact.pk)
        # By number: a message waits in a cookie or a session, where the name must not linger.
        if remains.on_other_sites:
            text = _(
                "Contact %(id)s was erased only in part. They have conversations on other sites, "
                "so their details stay. Ask an admin of every site to finish."
            )
            messages.warning(request, text % {"id": contact.pk})
        else:
            messages.success(request, _("Contact %(id)s was erased.") % {"id": contact.pk})
        if remains.article_ids:
            messages.warning(
                request, render_to_string("admin/privacy/articles.html", {"remains": remains})
            )
        return redirect("admin:inbox_contact_changelist")
