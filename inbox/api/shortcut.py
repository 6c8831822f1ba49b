"""Middleware that takes the usual message without the page middleware, routing or DRF's dispatch.

It only ever accepts. Whatever it does not goes on to `IntakeView`, which words every refusal.
"""

import io

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from rest_framework.exceptions import APIException

from inbox.actions.express import receive_usual_message
from inbox.api.intake import describe_usual, read_message
from tenants.access import key_as_last_found
from tenants.actions import is_key_use_noted
from tenants.api.authentication import bearer_secret, count_request
from tenants.api.errors import database_unavailable
from tenants.api.parsers import BoundedJSONParser
from tenants.errors import Refused
from tenants.middleware import Handler
from tenants.scope import tenant

PATHS = ("/api/v1/messages", "/api/v1/messages/")
# A body that is then refused gets parsed twice.
LARGEST_BODY = 64 * 1024
AS_DRF_WRITES = {"ensure_ascii": False, "separators": (",", ":")}


def usual_messages(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            accepted = _accept(request) if _is_plain_json_message(request) else None
        except (OperationalError, InterfaceError) as error:
            return database_unavailable(error)  # it may be stored, so the view must not try again
        return get_response(request) if accepted is None else accepted

    return middleware


def _is_plain_json_message(request: HttpRequest) -> bool:
    if request.method != "POST" or request.path_info not in PATHS:
        return False
    accept, length = request.META.get("HTTP_ACCEPT", "*/*"), request.META.get("CONTENT_LENGTH", "")
    return (
        request.content_type == "application/json"
        and (request.encoding or "utf-8").lower() == "utf-8"
        and (accept == "application/json" or accept.endswith("*/*"))
        and length.isdecimal()
        and int(length) <= LARGEST_BODY
    )


def _accept(request: HttpRequest) -> HttpResponse | None:
    loaded = key_as_last_found(bearer_secret(request) or "")
    if loaded is None or not is_key_use_noted(loaded.key):
        return None
    try:
        count_request(request, loaded.key)
        slug, incoming = read_message(BoundedJSONParser().parse(io.BytesIO(request.body)))
    except (APIException, Refused):
        return None
    with tenant(loaded.key.organization_id):
        message = receive_usual_message(loaded.key, slug, incoming, loaded.versions)
    if message is None:
        return None
    return JsonResponse(describe_usual(message), status=201, json_dumps_params=AS_DRF_WRITES)
