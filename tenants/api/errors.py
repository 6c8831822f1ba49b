"""Every refusal has one shape: {"error": {"code", "message", "field"}}."""

from typing import Any

import structlog
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation, TooManyFieldsSent
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from rest_framework.exceptions import APIException
from rest_framework.response import Response
from rest_framework.settings import api_settings

from tenants.errors import NotFound, Refused, error_body
from tenants.lib.disk import is_for_want_of_room
from tenants.lib.form_limits import too_many_parts, too_much_data
from tenants.lib.rates import TooManyRequests
from tenants.lib.storage import DiskFull
from tenants.lib.text import storable

log = structlog.get_logger(__name__)

LONGEST_MESSAGE = 500


def handle_exception(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    if is_for_want_of_room(error):
        return disk_full()
    if isinstance(error, Refused):
        wait = {"Retry-After": str(error.retry_after)} if isinstance(error, TooManyRequests) else {}
        return Response(_body(error.code, error.message, error.field), error.status, headers=wait)
    if isinstance(error, APIException):
        path, detail = _first_problem(error.detail, [])
        field = ".".join(name for name in path if isinstance(name, str)) or None
        place = "".join(f".{step}" if isinstance(step, str) else f"[{step}]" for step in path)
        message = f"{place.removeprefix('.')}: {detail}" if field else str(detail)
        headers = {"WWW-Authenticate": "Bearer"} if error.status_code == 401 else {}
        body = _body(getattr(detail, "code", None) or "invalid", message, field)
        return Response(body, error.status_code, headers=headers)
    if isinstance(error, Http404):  # from code that pages share with the API
        return handle_exception(NotFound(), context)
    if isinstance(error, RequestDataTooBig):
        return handle_exception(too_much_data(), context)
    if isinstance(error, TooManyFieldsSent):
        return handle_exception(too_many_parts(), context)
    if isinstance(error, SuspiciousOperation):
        return Response(_body("invalid", str(error)), 400)
    if isinstance(error, OperationalError | InterfaceError):
        return database_unavailable(error)
    return None


def disk_full() -> JsonResponse:
    log.error("disk_full")
    refusal = DiskFull()
    body = _body(refusal.code, refusal.message)
    return JsonResponse(body, status=refusal.status, headers={"Retry-After": "30"})


def database_unavailable(error: Exception) -> JsonResponse:
    log.error("database_unavailable", exc_info=error)
    message = _("The database is unavailable. Try again shortly.")
    return JsonResponse(_body("unavailable", message), status=503, headers={"Retry-After": "2"})


@csrf_exempt
def unknown_route(request: HttpRequest) -> JsonResponse:
    return JsonResponse(
        _body("not_found", _("There is no such route. See /api/docs/.")), status=404
    )


def _first_problem(detail: Any, path: list[str | int]) -> tuple[list[str | int], Any]:
    """The path holds the names of fields and the positions in lists."""
    if isinstance(detail, dict):
        name, inner = next(iter(detail.items()))
        is_step = name != api_settings.NON_FIELD_ERRORS_KEY
        return _first_problem(inner, [*path, name] if is_step else path)
    if isinstance(detail, list):
        return _first_problem(next(filter(None, detail)), path)
    return path, detail


def _body(code: str, message: str, field: str | None = None) -> dict[str, Any]:
    # Messages quote the caller's input, which may be long or not encodable.
    field = field and storable(field[:LONGEST_MESSAGE])
    return error_body(code, storable(message[:LONGEST_MESSAGE]), field)
