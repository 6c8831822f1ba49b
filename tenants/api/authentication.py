from functools import cache

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.request import Request

from tenants.access import find_key
from tenants.actions import note_key_use
from tenants.lib.rates import PrepaidRate
from tenants.models import ApiKey


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, ApiKey]:
        secret = self.secret_in(request)
        if secret is None:
            raise NotAuthenticated(_("Send an API key in the header: Authorization: Bearer KEY."))
        key = find_key(secret)
        if key is None:
            raise AuthenticationFailed(_("This API key is unknown or was revoked."))
        rate_of_keys(settings.API_RATE).spend(key.pk)
        note_key_use(key)
        return None, key

    def secret_in(self, request: HttpRequest) -> str | None:
        return bearer_secret(request)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def bearer_secret(request: HttpRequest) -> str | None:
    scheme, _space, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


@cache
def rate_of_keys(allowance: str) -> PrepaidRate:
    return PrepaidRate("api", allowance)
