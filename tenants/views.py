import functools
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import AuthenticationForm
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from audit.trail import record
from tenants.access import find_member
from tenants.actions import choose_language
from tenants.errors import NotFound
from tenants.middleware import MemberRequest
from tenants.models import Member
from tenants.scope import tenant


def member_required(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @functools.wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if getattr(request, "member", None) is None:
            if request.headers.get("HX-Request"):
                return HttpResponseClientRedirect(reverse("login"))
            return auth_views.redirect_to_login(request.get_full_path())
        try:
            return view(request, **kwargs)
        except NotFound as error:
            raise Http404 from error

    return never_cache(guarded)


class LoginForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("That e-mail and password do not match."),
    }
    member: Member

    def confirm_login_allowed(self, user: Any) -> None:
        super().confirm_login_allowed(user)
        member = find_member(user)
        if member is None:
            raise ValidationError(_("This login belongs to no organization. Ask an admin."))
        self.member = member


class LoginView(auth_views.LoginView):
    template_name = "login.html"
    form_class = LoginForm

    def form_valid(self, form: Any) -> HttpResponse:
        with tenant(form.member.organization_id):
            record("member.logged_in", form.member, actor=form.member.actor)
        return super().form_valid(form)


@require_POST
@member_required
def set_language(request: MemberRequest) -> HttpResponse:
    language = request.POST.get("language", "")
    if language not in dict(settings.LANGUAGES):
        return HttpResponseBadRequest()
    choose_language(request.member, language)
    return redirect("inbox")
