"""The page that asks for a code, and those that set up and change a second factor."""

import functools
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from tenants.accounts import factor_codes, factors
from tenants.accounts.forms import CodeForm, FactorSetupForm, OwnPasswordForm
from tenants.accounts.repeats import once
from tenants.accounts.sessions import finish_logging_in, organizations_open_to
from tenants.accounts.views import member_required, open_before_setup, way_in
from tenants.lib.secrets import decrypt, encrypt
from tenants.middleware import MemberRequest, member_past_password
from tenants.models import Member
from tenants.second_factor import forget_passed, note_passed, owes_code

# Kept until it is confirmed, so that a reload or a second tab shows the same QR code.
NEW_SECRET_SESSION_KEY = "new_totp_secret"


@sensitive_post_parameters()
@never_cache
def enter_code(request: HttpRequest) -> HttpResponse:
    member = member_past_password(request)
    if member is None:
        return redirect(way_in(request, _destination(request)))
    if not owes_code(member.user, request.session):
        return redirect(_destination(request))
    form = CodeForm(request, request.POST or None, user=member.user)
    if not form.is_valid():
        context = {"form": form, "email": member.user.email}
        return form.with_retry_after(render(request, "accounts/enter_code.html", context))
    finish_logging_in(request, member)
    if factor_codes.is_from_app(form.cleaned_data["code"]):
        return redirect(_destination(request))
    messages.success(request, _("You used a recovery code. If your phone is lost, set up another."))
    return redirect("profile")


@sensitive_post_parameters()
@open_before_setup
@once
def set_up(request: HttpRequest, member: Member) -> HttpResponse:
    secret = _new_secret(request)
    form = FactorSetupForm(request, request.POST or None)
    if form.is_valid():
        with form.showing_refusals():
            codes = factors.set_up(member, secret, form.cleaned_data["code"])
            del request.session[NEW_SECRET_SESSION_KEY]
            note_passed(member.user, request.session)
            return _show_recovery_codes(request, member, codes)
    link = factor_codes.app_link(secret, member)
    is_held = getattr(request, "member", None) is None
    context = {
        "form": form,
        "member": member,
        "link": link,
        "qr_code": factor_codes.qr_code(link),
        "secret": factor_codes.in_groups(secret, " "),
        "is_held": is_held,
        "organizations": organizations_open_to(member.user) if is_held else [],
    }
    return form.with_retry_after(render(request, "accounts/factor_setup.html", context))


def asks_for_password(template: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """The view runs once the page's form has come back with the right password."""

    def decorate(view: Callable[[MemberRequest], HttpResponse]) -> Callable[..., Any]:
        @functools.wraps(view)
        def asking(request: MemberRequest) -> HttpResponse:
            if not request.member.user.has_second_factor:
                return redirect("profile")
            form = OwnPasswordForm(request, request.POST or None)
            if form.is_valid():
                with form.showing_refusals():
                    return view(request)
            return form.with_retry_after(render(request, template, {"form": form}))

        return sensitive_post_parameters()(member_required(once(asking)))

    return decorate


@asks_for_password("accounts/factor_new_codes.html")
def replace_recovery_codes(request: MemberRequest) -> HttpResponse:
    codes = factors.replace_recovery_codes(request.member)
    return _show_recovery_codes(request, request.member, codes)


@asks_for_password("accounts/factor_off.html")
def turn_off(request: MemberRequest) -> HttpResponse:
    factors.turn_off(request.member)
    forget_passed(request.session)
    messages.success(request, _("Your second factor is off."))
    return redirect("profile")


def _new_secret(request: HttpRequest) -> str:
    if NEW_SECRET_SESSION_KEY not in request.session:
        request.session[NEW_SECRET_SESSION_KEY] = encrypt(factor_codes.new_secret())
    return decrypt(request.session[NEW_SECRET_SESSION_KEY])


def _show_recovery_codes(request: HttpRequest, member: Member, codes: list[str]) -> HttpResponse:
    """As a `TemplateResponse`, which `once` shows again to a repeated form."""
    context = {
        "codes": codes,
        "email": member.user.email,
        "destination": _destination(request, default="profile"),
    }
    return TemplateResponse(request, "accounts/recovery_codes.html", context)


def _destination(request: HttpRequest, default: str = "inbox") -> str:
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_ours else reverse(default)
