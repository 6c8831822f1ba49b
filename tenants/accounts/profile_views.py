from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from tenants.accounts.forms import AccountForm, PasswordChangeForm, ProfileForm, SwitchForm
from tenants.accounts.profiles import change_profile, set_password
from tenants.accounts.sessions import organizations_open_to, switch_organization
from tenants.accounts.throttle import remember_browser
from tenants.accounts.views import member_required
from tenants.errors import NotFound
from tenants.middleware import MemberRequest


@member_required
def profile(request: MemberRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request)
    form = ProfileForm(request, request.POST)
    if not form.is_valid():
        return _page(request, profile_form=form)
    member = request.member
    change_profile(member, form.cleaned_data)
    with translation.override(member.user.language or member.organization.language):
        messages.success(request, _("Your profile was saved."))
    return redirect("profile")


@sensitive_post_parameters()
@member_required
def change_password(request: MemberRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("profile")
    form = PasswordChangeForm(request, request.POST)
    if not form.is_valid():
        return form.with_retry_after(_page(request, password_form=form))
    set_password(request.user, form.cleaned_data["new_password"], actor=request.member.actor)
    update_session_auth_hash(request, request.user)
    messages.success(request, _("Your password was changed, and your other devices logged out."))
    response = redirect("profile")
    remember_browser(request, response, request.user.email)
    return response


@require_POST
@member_required
def switch(request: MemberRequest) -> HttpResponse:
    form = SwitchForm(request.POST)
    if not form.is_valid():
        raise NotFound
    member = switch_organization(request, request.user, form.cleaned_data["organization"])
    wants_admin = form.cleaned_data["to_admin"] and member.is_admin
    return redirect("admin:index" if wants_admin else "inbox")


def _page(request: MemberRequest, **bound_forms: AccountForm) -> HttpResponse:
    user = request.user
    zone = timezone.get_current_timezone_name()
    initial = {"name": user.name, "language": user.language, "time_zone": zone}
    context = {
        "profile_form": ProfileForm(request, initial=initial),
        "password_form": PasswordChangeForm(request),
        "organizations": organizations_open_to(user),
    }
    return render(request, "accounts/profile.html", context | bound_forms)
