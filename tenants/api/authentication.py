from functools import cache

from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.request import Request

from tenants.access import find_key
from tenants.actions import note_key_use
from tenants.models import ApiKey
from tenants.rates import Rate


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, ApiKey]:
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise NotAuthenticated(_("Send an API key in the header: Authorization: Bearer KEY."))
        key = find_key(secret.strip())
        if key is None:
            raise AuthenticationFailed(_("This API key is unknown or was revoked."))
        _rate(settings.API_RATE).spend(key.pk)
        note_key_use(key)
        return None, key

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


@cache
def _rate(allowance: str) -> Rate:
    return Rate("api", allowance)
