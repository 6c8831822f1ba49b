"""The pages behind one-time links. The token rides in the query string, which is never logged."""

import functools
from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from tenants.accounts import links, recovery
from tenants.accounts.forms import JoinForm, NewPasswordForm
from tenants.accounts.repeats import forgives_old_token, once
from tenants.accounts.sessions import finish_logging_in, log_in
from tenants.errors import NotFound, Refused
from tenants.lib import mail
from tenants.middleware import member_past_password
from tenants.models import ApiKey, Member, Organization, User
from tenants.scope import tenant

USED_LINK_SESSION_KEY = "used_link"


def address_of(request: HttpRequest, url_name: str, token: str) -> str:
    return request.build_absolute_uri(reverse(url_name, query={"token": token}))


def _after_using_link(request: HttpRequest) -> str | None:
    """Whoever is still logged in through this link has no need of it."""
    was_used_here = request.session.get(USED_LINK_SESSION_KEY) == _link_digest(request)
    return "inbox" if was_used_here and member_past_password(request) else None


def _link_digest(request: HttpRequest) -> str:
    return ApiKey.digest_of(request.GET.get("token", ""))


def behind_link(view: Callable[[HttpRequest, str], HttpResponse]) -> Callable[..., HttpResponse]:
    @functools.wraps(view)
    def opened(request: HttpRequest) -> HttpResponse:
        token = request.GET.get("token", "")
        if destination := _after_using_link(request):
            return redirect(destination)
        try:
            with tenant(links.organization_id_in(token)):
                if not Organization.objects.exists():  # `once` stores a row in it
                    raise NotFound
                return once(view)(request, token)
        except Refused:
            context = {"sends_mail": mail.is_on()}
            return render(request, "accounts/dead_link.html", context, status=HTTPStatus.NOT_FOUND)

    return forgives_old_token(_after_using_link)(never_cache(opened))


@behind_link
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = links.open_invitation(token)
    form = JoinForm(request, invitation.email, request.POST or None)
    if not form.is_valid():
        context = {"form": form, "invitation": invitation}
        return form.with_retry_after(render(request, "accounts/join.html", context))
    name, password = form.cleaned_data["name"], form.cleaned_data["new_password"]
    member = links.accept_invitation(token, name=name, password=password, proven=form.proven)
    response = _enter(request, member)
    if form.gave_code:
        finish_logging_in(request, member)
    return response


@behind_link
def reset_password(request: HttpRequest, token: str) -> HttpResponse:
    login = links.open_reset(token).member.user
    return _choose_password(request, login, functools.partial(links.finish_reset, token))


@behind_link
def recover_password(request: HttpRequest, token: str) -> HttpResponse:
    login = recovery.open_link(token).user
    return _choose_password(request, login, functools.partial(recovery.finish, token))


def _choose_password(
    request: HttpRequest, login: User, finish: Callable[[str], Member]
) -> HttpResponse:
    form = NewPasswordForm(request, request.POST or None, login=login)
    if not form.is_valid():
        context = {"form": form, "email": login.email}
        return form.with_retry_after(render(request, "accounts/reset.html", context))
    return _enter(request, finish(form.cleaned_data["new_password"]))


def _enter(request: HttpRequest, member: Member) -> HttpResponse:
    response = redirect("inbox")
    log_in(request, response, member, request.POST.get("time_zone", ""))
    request.session[USED_LINK_SESSION_KEY] = _link_digest(request)
    return response
