"""What a request is told when the disk is full."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from config.web.bridge import INTAKE_PATHS
from tenants.api.errors import disk_full
from tenants.lib.disk import database_lacks_room
from tenants.lib.storage import DiskFull
from tenants.middleware import Handler


def refuse_intake(get_response: Handler) -> Handler:
    """Stops new messages just short of a full disk, so that the database stays up to be read."""

    def middleware(request: HttpRequest) -> HttpResponse:
        is_intake = request.method == "POST" and INTAKE_PATHS.fullmatch(request.path)
        return refusal(request) if is_intake and database_lacks_room() else get_response(request)

    return middleware


def refusal(request: HttpRequest) -> HttpResponse:
    """A page for a browser that navigates, a sentence for the inbox, and JSON for the rest."""
    response, message = disk_full(), DiskFull().message
    if "HX-Request" in request.headers:
        response.content, response["Content-Type"] = message, "text/plain; charset=utf-8"
    elif "text/html" in request.headers.get("Accept", ""):
        response.content = render_to_string("507.html", {"message": message})
        response["Content-Type"] = "text/html; charset=utf-8"
    return response
