import sys

from django.http import HttpRequest, HttpResponse
from django.views import defaults

from tenants.storage import StorageUnavailable


def server_error(request: HttpRequest) -> HttpResponse:
    """Any page may read a stored file, and none of them is at fault while the storage is down."""
    error = sys.exception()
    if isinstance(error, StorageUnavailable):
        return HttpResponse(error.message, "text/plain; charset=utf-8", error.status)
    return defaults.server_error(request)
