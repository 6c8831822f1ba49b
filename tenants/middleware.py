from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone, translation

from tenants.access import member_by_password
from tenants.models import Member, User
from tenants.scope import tenant
from tenants.second_factor import owes_second_factor

Handler = Callable[[HttpRequest], HttpResponse]

# Keys, visitors and signatures name the tenant here. A session cookie must not.
PATHS_WITHOUT_LOGIN = ("/api/v1/", "/chat/", "/help/", "/channels/", "/public/api/")


class MemberRequest(HttpRequest):
    """A request that has passed a check for membership."""

    user: User
    member: Member


def member_past_password(request: HttpRequest) -> Member | None:
    """Also one who still owes a second factor, so it is only for the pages of logging in."""
    return getattr(request, "_member_past_password", None)


def membership(get_response: Handler) -> Handler:
    """Sets `request.member`, and runs the view and its template inside that member's tenant.

    A session that owes a second factor gets neither.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        user = None if request.path.startswith(PATHS_WITHOUT_LOGIN) else request.user
        member = member_by_password(user, request.session) if isinstance(user, User) else None
        request._member_past_password = member  # type: ignore[attr-defined]
        request.member = None  # type: ignore[attr-defined]
        if member is None:
            return get_response(request)
        translation.activate(member.language)
        if owes_second_factor(member, request.session):
            return get_response(request)
        request.member = member  # type: ignore[attr-defined]
        with tenant(member.organization_id), timezone.override(member.time_zone):
            response = get_response(request)
        # An open page learns from it that another tab has switched organization.
        response["Balcao-Member"] = str(member.pk)
        return response

    return middleware
