from functools import cache

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.request import Request

from tenants.access import find_key
from tenants.actions import note_key_use
from tenants.models import ApiKey
from tenants.rates import PrepaidRate

COUNTED = "balcao.counted"


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, ApiKey]:
        secret = bearer_secret(request)
        if secret is None:
            raise NotAuthenticated(_("Send an API key in the header: Authorization: Bearer KEY."))
        key = find_key(secret)
        if key is None:
            raise AuthenticationFailed(_("This API key is unknown or was revoked."))
        count_request(request, key)
        note_key_use(key)
        return None, key

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def bearer_secret(request: HttpRequest) -> str | None:
    scheme, _space, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def count_request(request: HttpRequest, key: ApiKey) -> None:
    """Once, however many times the request is authenticated."""
    if COUNTED not in request.META:
        _rate(settings.API_RATE).spend(key.pk)
        request.META[COUNTED] = True


@cache
def _rate(allowance: str) -> PrepaidRate:
    return PrepaidRate("api", allowance)
