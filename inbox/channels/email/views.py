"""A mail as its sender laid it out, in a frame that can run nothing and fetch nothing remote."""

from typing import Any

from csp.decorators import csp
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_safe

from inbox.access import conversation_for
from inbox.channels.email.body import safe_html
from tenants.accounts.views import member_required
from tenants.errors import NotFound
from tenants.middleware import MemberRequest

# The same origin lets its pictures be fetched with the operator's cookie. Scripts stay off.
POLICY = {
    "default-src": ["'none'"],
    "img-src": ["'self'", "data:"],
    "style-src": ["'unsafe-inline'"],
    "base-uri": ["'none'"],
    "form-action": ["'none'"],
    "frame-ancestors": ["'self'"],
    "sandbox": ["allow-same-origin", "allow-popups", "allow-popups-to-escape-sandbox"],
}

_with_policy: Any = csp(POLICY)


@require_safe
@member_required
@xframe_options_sameorigin
@_with_policy
@cache_control(private=True, no_store=True)
def original(request: MemberRequest, conversation_id: int, message_id: int) -> HttpResponse:
    mails = conversation_for(request.member, conversation_id).mails.exclude(html="")
    mail = mails.filter(message_id=message_id).first()
    if mail is None:
        raise NotFound
    inline = mail.message.attachments.exclude(content_id="")
    pictures = {each.content_id: reverse("attachment", args=[each.pk]) for each in inline}
    return render(request, "channels/original_mail.html", {"html": safe_html(mail.html, pictures)})
