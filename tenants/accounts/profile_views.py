from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from tenants.accounts.factors import required_by
from tenants.accounts.forms import AccountForm, PasswordChangeForm, ProfileForm, SwitchForm
from tenants.accounts.profiles import change_profile, set_password
from tenants.accounts.repeats import forgives_old_token, once
from tenants.accounts.sessions import is_working_in, organizations_open_to, switch_organization
from tenants.accounts.throttle import remember_browser
from tenants.accounts.views import member_required, open_before_setup
from tenants.errors import NotFound
from tenants.middleware import MemberRequest
from tenants.models import Member


@member_required
def profile(request: MemberRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request)
    form = ProfileForm(request, request.POST, initial=_profile_of(request))
    if not form.is_valid():
        return _page(request, profile_form=form)
    member = request.member
    change_profile(member, form.cleaned_data)
    with translation.override(member.user.language or member.organization.language):
        messages.success(request, _("Your profile was saved."))
    return redirect("profile")


@sensitive_post_parameters()
@member_required
@once
def change_password(request: MemberRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("profile")
    form = PasswordChangeForm(request, request.POST, login=request.user)
    if not form.is_valid():
        return form.with_retry_after(_page(request, password_form=form))
    set_password(request.user, form.cleaned_data["new_password"], actor=request.member.actor)
    update_session_auth_hash(request, request.user)
    messages.success(request, _("Your password was changed, and your other devices logged out."))
    response = redirect("profile")
    remember_browser(request, response, request.user.email)
    return response


def _after_switching(request: HttpRequest) -> str | None:
    if not is_working_in(request, request.POST.get("organization")):
        return None
    return "admin:index" if request.POST.get("to_admin") else "inbox"


@forgives_old_token(_after_switching)
@require_POST
@open_before_setup
def switch(request: HttpRequest, member: Member) -> HttpResponse:
    form = SwitchForm(request.POST)
    if not form.is_valid():
        raise Http404
    try:
        member = switch_organization(request, member.user, form.cleaned_data["organization"])
    except NotFound as error:
        raise Http404 from error
    wants_admin = form.cleaned_data["to_admin"] and member.is_admin
    return redirect("admin:index" if wants_admin else "inbox")


def _profile_of(request: MemberRequest) -> dict[str, str]:
    zone = timezone.get_current_timezone_name()
    return {"name": request.user.name, "language": request.user.language, "time_zone": zone}


def _page(request: MemberRequest, **bound_forms: AccountForm) -> HttpResponse:
    context = {
        "profile_form": ProfileForm(request, initial=_profile_of(request)),
        "password_form": PasswordChangeForm(request),
        "organizations": organizations_open_to(request.user),
        "factor_required_by": required_by(request.user),
    }
    return render(request, "accounts/profile.html", context | bound_forms)
