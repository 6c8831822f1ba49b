import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.views import defaults

from config.web import full_disk
from tenants.lib.disk import is_for_want_of_room
from tenants.lib.storage import StorageUnavailable


def server_error(request: HttpRequest) -> HttpResponse:
    """No page is at fault while the storage or the database is down."""
    error = sys.exception()
    if error and is_for_want_of_room(error):
        return full_disk.refusal(request)
    if isinstance(error, StorageUnavailable):
        return HttpResponse(error.message, "text/plain; charset=utf-8", error.status)
    response = defaults.server_error(request)
    if isinstance(error, OperationalError | InterfaceError):
        response.status_code, response["Retry-After"] = 503, "2"
    return response
