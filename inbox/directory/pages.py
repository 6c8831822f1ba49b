"""The list of contacts, a contact's own page, and the editor that opens beside a conversation."""

from typing import Any
from uuid import uuid4

from django.db.models import Max, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from inbox.contacts.duplicates import duplicates_of
from inbox.contacts.reach import contact_for, directory_of
from inbox.directory.editing import edit_contact
from inbox.directory.forms import ContactForm
from inbox.directory.recipients import recipients_of
from inbox.directory.search import matching
from inbox.models import Contact, Conversation
from inbox.views import address
from tenants.accounts.views import member_required
from tenants.lib.forms import refusals_on
from tenants.middleware import MemberRequest

PAGE_SIZE = 50


@require_safe
@member_required
def contacts(request: MemberRequest) -> HttpResponse:
    """With `merge`, the list is for choosing whom to merge into that contact."""
    found, words = directory_of(request.member), address.words(request, "q")
    merging = found.filter(id=address.number(request, "merge")).first()
    if merging:
        found = found.exclude(id=merging.pk)
    if words:
        found = matching(found, words)
    rows, cursor = _page_of(request, found.prefetch_related("identities"))
    theirs = Conversation.objects.visible_to(request.member).filter(contact__in=rows)
    last_heard = dict(theirs.values_list("contact").annotate(Max("last_message_at")).order_by())
    context = {
        "rows": [(contact, last_heard.get(contact.pk)) for contact in rows],
        "cursor": cursor,
        "words": words,
        "merging": merging,
    }
    return render(request, "contacts/list.html", context)


@require_safe
@member_required
def contact(request: MemberRequest, contact_id: int) -> HttpResponse:
    return render(request, "contacts/contact.html", about(request, contact_id))


def about(request: MemberRequest, contact_id: int) -> dict[str, Any]:
    member = request.member
    contact = contact_for(member, contact_id)
    theirs = Conversation.objects.visible_to(member).filter(contact=contact)
    conversations, cursor = _page_of(request, theirs.select_related("site"))
    return {
        "contact": contact,
        "conversations": conversations,
        "cursor": cursor,
        "duplicates": duplicates_of(member, contact),
        "recipients": recipients_of(member, contact),
        "external_id": uuid4().hex,
    }


@require_http_methods(["GET", "POST"])
@member_required
def edit(request: MemberRequest, contact_id: int) -> HttpResponse:
    """Beside a conversation it is no live region, so no update can touch what is being typed."""
    contact = contact_for(request.member, contact_id)
    form = ContactForm(contact, request.POST if request.method == "POST" else None)
    is_beside = "HX-Request" in request.headers
    if form.is_valid():
        with refusals_on(form):
            edit_contact(request.member, contact_id, form.changes())
            return HttpResponse() if is_beside else redirect("contact", contact_id)
    context = {"contact": contact, "form": form.with_focus()}
    if is_beside:
        return render(request, "contacts/panel_editor.html", context)
    return render(request, "contacts/contact.html", about(request, contact_id) | context)


def _page_of(
    request: MemberRequest, found: QuerySet[Contact] | QuerySet[Conversation]
) -> tuple[list[Any], int | None]:
    """Newest first, and the cursor of the next page."""
    if before := address.number(request, "before"):
        found = found.filter(id__lt=before)
    rows = list(found.order_by("-id")[: PAGE_SIZE + 1])
    return rows[:PAGE_SIZE], rows[PAGE_SIZE - 1].pk if len(rows) > PAGE_SIZE else None
