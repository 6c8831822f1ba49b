"""An OAuth token endpoint which, like Microsoft's, gives a new refresh token each time."""

import base64
import hashlib
from urllib.parse import parse_qsl, urlsplit

from tests.standins.server import Response, StandIn, require


class OAuthStandIn(StandIn):
    client_id, client_secret, access_token = "client-1", "client-secret-1", "access-1"

    def __init__(self):
        super().__init__()
        self.refresh_tokens, self.used, self.lifetime = ["refresh-0"], [], 3600

    def consent(self, url):
        """The user signs in at that URL. Returns where their browser is sent back to."""
        self.asked = dict(parse_qsl(urlsplit(url).query))
        assert self.asked["client_id"] == self.client_id
        return f"{self.asked['redirect_uri']}?code=code-1&state={self.asked['state']}"

    def route(self, request):
        require(request.headers["content-type"] == "application/x-www-form-urlencoded", "no form")
        form = dict(parse_qsl(request.content.decode()))
        if (form["client_id"], form["client_secret"]) != (self.client_id, self.client_secret):
            return Response({"error": "invalid_client"}, 401)
        if form["grant_type"] == "authorization_code":
            digest = hashlib.sha256(form["code_verifier"].encode()).digest()
            challenge = base64.urlsafe_b64encode(digest).decode().rstrip("=")
            require(challenge == self.asked["code_challenge"], "wrong verifier")
            require(
                (form["code"], form["redirect_uri"]) == ("code-1", self.asked["redirect_uri"]),
                "wrong code",
            )
        elif form["refresh_token"] in self.refresh_tokens:
            self.used.append(form["refresh_token"])
        else:
            return Response({"error": "invalid_grant", "error_description": "It was revoked"}, 400)
        self.refresh_tokens.append(f"refresh-{len(self.requests)}")
        tokens = {"access_token": self.access_token, "refresh_token": self.refresh_tokens[-1]}
        return Response(tokens | {"expires_in": self.lifetime})

    def error(self, status, message, retry_after=None):
        return Response({"error": message}, status)
