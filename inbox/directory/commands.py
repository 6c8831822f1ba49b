"""The forms that merge two contacts, and that write to one."""

from hashlib import sha256
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from inbox.actions.merging import merged_details
from inbox.channels.inbox_urls import blanks_in
from inbox.channels.operators import templates_of
from inbox.contacts.duplicates import compare
from inbox.contacts.reach import contact_for
from inbox.directory import pages
from inbox.directory.forms import OpeningForm
from inbox.directory.merging import check_mergeable, merge_contacts, was_merged_into
from inbox.directory.writing import Opening, write_first
from inbox.models import Contact, Conversation
from tenants.accounts.views import member_required
from tenants.errors import NotFound, Refused
from tenants.middleware import MemberRequest


@require_http_methods(["GET", "POST"])
@member_required
def merge(request: MemberRequest, contact_id: int, other_id: int) -> HttpResponse:
    """Shows both and what they would become, and merges them once that is confirmed."""
    member, problem = request.member, None
    contact = contact_for(member, contact_id)
    if was_merged_into(other_id, contact):
        return redirect("contact", contact_id)
    try:
        if request.method == "POST":
            merge_contacts(member, contact_id, other_id)
            return redirect("contact", contact_id)
        check_mergeable(member, contact, contact_for(member, other_id))
    except NotFound:
        raise
    except Refused as refusal:
        problem = refusal
    other, visible = contact_for(member, other_id), Conversation.objects.visible_to(member)
    context = {
        "contact": contact,
        "other": other,
        "sides": [(each, visible.filter(contact=each).count()) for each in (contact, other)],
        "result": Contact(id=contact.pk, **merged_details(other, contact)),
        "match": compare(member, contact, other),
        "problem": problem and problem.message,
    }
    status = problem.status if problem and request.method == "POST" else 200
    return render(request, "contacts/merge.html", context, status=status)


@require_POST
@member_required
def write(request: MemberRequest, contact_id: int) -> HttpResponse:
    form = OpeningForm(request.POST)
    try:
        for errors in form.errors.values():
            raise Refused("invalid", str(errors[0]))
        channel_id, opening = form.cleaned_data["channel"], _opening_in(request, form)
        conversation, _is_new = write_first(request.member, contact_id, channel_id, opening)
    except Refused as refusal:
        context = pages.about(request, contact_id) | {
            "problem": refusal.message,
            "typed": form.cleaned_data | {"text": request.POST.get("text", "")},
            "blanks": blanks_in(request),
        }
        return render(request, "contacts/contact.html", context, status=refusal.status)
    return redirect("conversation", conversation.pk)


@require_POST
@member_required
def refresh_templates(request: MemberRequest, contact_id: int, channel_id: int) -> HttpResponse:
    """Shows the page again, with that channel's form open."""
    context: dict[str, Any] = pages.about(request, contact_id) | {"typed": {"channel": channel_id}}
    status = 200
    accounts = {each.account.pk: each.account for each in context["recipients"]}
    if channel_id not in accounts:
        raise NotFound
    try:
        templates_of(accounts[channel_id], afresh=True)
    except Refused as refusal:
        context["problem"], status = refusal.message, refusal.status
    return render(request, "contacts/contact.html", context, status=status)


def _opening_in(request: MemberRequest, form: OpeningForm) -> Opening:
    given, template = form.cleaned_data, None
    if given["template"]:
        template = {
            "name": given["template"],
            "language": given["language"],
            "parameters": blanks_in(request),
            "file": request.FILES.get("file"),
        }
    # Going back in the browser brings the page's id back, perhaps with other words.
    words = repr([given, blanks_in(request)])
    return Opening(given["text"], given["subject"], template, sha256(words.encode()).hexdigest())
