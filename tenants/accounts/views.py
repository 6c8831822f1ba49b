import contextlib
import functools
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.contrib.auth import views as auth_views
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from tenants.accounts import recovery
from tenants.accounts.forms import ForgottenPasswordForm, LoginForm
from tenants.accounts.logins import find_login
from tenants.accounts.repeats import forgives_old_token
from tenants.accounts.sessions import log_in, log_out
from tenants.accounts.throttle import TooManyGuesses
from tenants.actions import choose_language
from tenants.errors import NotFound
from tenants.lib import mail
from tenants.lib.rates import TooManyRequests
from tenants.middleware import MemberRequest, member_past_password
from tenants.scope import tenant
from tenants.second_factor import owes_code


def way_in(request: HttpRequest, destination: str = "") -> str:
    """The page with the next step for a request that has no member yet."""
    member = member_past_password(request)
    if member is None:
        name = "login"
    else:
        name = "enter_code" if member.user.has_second_factor else "set_up_second_factor"
    query = f"?next={quote(destination)}" if destination else ""
    return reverse(name) + query


def member_required(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @functools.wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if getattr(request, "member", None) is None:
            if request.headers.get("HX-Request"):
                return HttpResponseClientRedirect(way_in(request))
            return redirect(way_in(request, request.get_full_path()))
        try:
            return view(request, **kwargs)
        except NotFound as error:
            raise Http404 from error

    return never_cache(guarded)


def open_before_setup(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Like `member_required`, but also for whoever has yet to set up a required second factor."""

    @functools.wraps(view)
    def guarded(request: HttpRequest) -> HttpResponse:
        member = member_past_password(request)
        if member is None or owes_code(member.user, request.session):
            return redirect(way_in(request, request.get_full_path()))
        with tenant(member.organization_id):
            return view(request, member)

    return never_cache(guarded)


class LoginView(auth_views.LoginView):
    template_name = "login.html"
    form_class: Any = LoginForm
    extra_context = {"sends_mail": mail.is_on}

    @classmethod
    def as_view(cls, **options: Any) -> Any:
        return forgives_old_token(cls._after_logging_in)(super().as_view(**options))

    @classmethod
    def _after_logging_in(cls, request: HttpRequest) -> str | None:
        member = member_past_password(request)
        email = request.POST.get("username", "").strip().lower()
        if member and member.user.email == email:
            # The password says which of the address's logins was meant.
            with contextlib.suppress(TooManyGuesses):
                if find_login(request, email, request.POST.get("password", "")) == member.user:
                    return cls(request=request).get_success_url()
        return None

    def form_valid(self, form: Any) -> HttpResponse:
        response = redirect(self.get_success_url())
        log_in(self.request, response, form.member, form.cleaned_data["time_zone"])
        return response

    def form_invalid(self, form: Any) -> HttpResponse:
        return form.with_retry_after(super().form_invalid(form))


@never_cache
def forgot_password(request: HttpRequest) -> HttpResponse:
    """It answers the same whether or not the address has a login."""
    if not mail.is_on():
        raise Http404
    form = ForgottenPasswordForm(request.POST or None)
    if not form.is_valid():
        context = {"form": form, "was_asked": "asked" in request.GET}
        return render(request, "accounts/forgot.html", context)
    try:
        recovery.ask_for_links(form.cleaned_data["email"].lower(), request.META["REMOTE_ADDR"])
    except TooManyRequests as refusal:
        message = _("Too many links were asked for. Use one that you have, or try in an hour.")
        form.add_error(None, message)
        response = render(request, "accounts/forgot.html", {"form": form}, status=refusal.status)
        response["Retry-After"] = refusal.retry_after
        return response
    return redirect(reverse("forgot_password", query={"asked": 1}))


@require_POST
def logout(request: HttpRequest) -> HttpResponse:
    log_out(request)
    return redirect("login")


@require_POST
@member_required
def set_language(request: MemberRequest) -> HttpResponse:
    language = request.POST.get("language", "")
    if language not in dict(settings.LANGUAGES):
        return HttpResponseBadRequest()
    choose_language(request.member, language)
    return redirect("inbox")
