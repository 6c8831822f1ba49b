from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from inbox.chat.secret import remove_secret, replace_secret, secret_of
from tenants.admin_base import member_of


def chat_secret(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    stored = secret_of(member.organization_id)
    shown = stored.created_at.isoformat() if stored else ""
    context = {**admin.site.each_context(request), "title": _("Chat sign-in")}
    if request.method != "POST":
        context |= {"stored": stored, "shown": shown, "may_change": member.site_ids is None}
        return TemplateResponse(request, "admin/chat/secret.html", context)
    if member.site_ids is not None:
        raise PermissionDenied
    if request.POST.get("shown") != shown:  # the website may be using one that they never saw
        messages.error(request, _("The secret has changed since you opened this page."))
    elif "remove" in request.POST:
        remove_secret(member)
        messages.success(request, _("The secret was removed."))
    else:
        context["secret"] = replace_secret(member)
        return TemplateResponse(request, "admin/chat/secret_made.html", context)
    return redirect("chat_secret")
