"""The chat's own page, drawn with settings that an admin has typed and not yet saved."""

import base64
from copy import copy

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_sameorigin

from audit.trail import apply_changes
from inbox.chat.pages import page_context
from inbox.models import Author, Message
from inbox.notices import usual_handoff_notice
from tenants.admin_base import member_of
from tenants.models import Logo, Organization


class LookForm(forms.ModelForm[Organization]):
    class Meta:
        model = Organization
        fields = [
            "chat_color",
            "chat_position",
            "chat_greeting",
            "agent_name",
            "chat_person_button",
            "handoff_notice",
            "chat_privacy_url",
        ]


@xframe_options_sameorigin
def chat_preview(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    site = member.sites().earliest("id")
    site.organization = organization = copy(member.organization)
    if request.GET:
        form = LookForm(request.GET)
        form.full_clean()
        apply_changes(organization, form.cleaned_data)  # which lacks any half-typed value
    said = [
        (Author.CUSTOMER, _("Do you deliver on Saturdays?")),
        (Author.AI, _("This is how an answer looks.")),
        (Author.SYSTEM, organization.handoff_notice or usual_handoff_notice()),
    ]
    samples = [Message(author=author, text=text, sent_at=timezone.now()) for author, text in said]
    logo = None if request.GET.get("remove_logo") else Logo.objects.first()
    context = page_context(site) | {"samples": samples, "logo_url": logo and _inline(logo)}
    return render(request, "chat/page.html", context)


def _inline(logo: Logo) -> str:
    """Its public address answers 404 while the chat is off."""
    return f"data:{logo.content_type};base64,{base64.b64encode(logo.content).decode()}"
