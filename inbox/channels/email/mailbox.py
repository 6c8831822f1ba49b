"""A mailbox's settings, with those that its provider implies filled in."""

from dataclasses import dataclass, field
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from inbox.channels.adapter import Credentials
from inbox.models import ChannelAccount

DEFAULT_POLL_SECONDS = 30
MAX_POLL_SECONDS = 3600
SECRETS = ("password", "oauth_client_secret", "oauth_refresh_token")
OPTIONS = (
    "distrust_senders",
    *("provider", "name", "username", "signature", "poll_seconds"),
    *("imap_host", "imap_port", "imap_security", "smtp_host", "smtp_port", "smtp_security"),
    *("oauth_client_id", "oauth_tenant"),
)


class Security(models.TextChoices):
    TLS = "tls", "SSL/TLS"
    STARTTLS = "starttls", "STARTTLS"
    NONE = "none", _("None: the password and the mail travel in the clear")


class Provider(models.TextChoices):
    GMAIL = "gmail", _("Gmail or Google Workspace, with an app password")
    GMAIL_OAUTH = "gmail_oauth", _("Gmail or Google Workspace, signing in with Google (OAuth)")
    MICROSOFT_OAUTH = "microsoft_oauth", _("Microsoft 365, signing in with Microsoft (OAuth)")
    OTHER = "other", _("Another provider, with a password")


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    security: str

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


@dataclass(frozen=True)
class OAuthService:
    name: str
    # In both, {tenant} stands for the organization's directory.
    authorization_url: str
    token_url: str
    scope: str
    parameters: dict[str, str]  # what else it needs in order to give a lasting token


@dataclass(frozen=True)
class Preset:
    imap: Server
    smtp: Server
    oauth: OAuthService | None = None


_GMAIL = Server("imap.gmail.com", 993, Security.TLS), Server("smtp.gmail.com", 465, Security.TLS)
PRESETS: dict[str, Preset] = {
    Provider.GMAIL: Preset(*_GMAIL),
    Provider.GMAIL_OAUTH: Preset(
        *_GMAIL,
        OAuthService(
            "Google",
            "https://accounts.google.com/o/oauth2/v2/auth",
            "https://oauth2.googleapis.com/token",
            "https://mail.google.com/",
            {"access_type": "offline", "prompt": "consent"},
        ),
    ),
    Provider.MICROSOFT_OAUTH: Preset(
        Server("outlook.office365.com", 993, Security.TLS),
        Server("smtp.office365.com", 587, Security.STARTTLS),
        OAuthService(
            "Microsoft",
            "https://login.microsoftonline.com/{tenant}/oauth2/v2.0/authorize",
            "https://login.microsoftonline.com/{tenant}/oauth2/v2.0/token",
            "offline_access https://outlook.office.com/IMAP.AccessAsUser.All "
            "https://outlook.office.com/SMTP.Send",
            {"prompt": "select_account"},
        ),
    ),
}
USUAL_PORTS: dict[str, dict[str, int]] = {
    "imap": {Security.TLS: 993, Security.STARTTLS: 143, Security.NONE: 143},
    "smtp": {Security.TLS: 465, Security.STARTTLS: 587, Security.NONE: 25},
}
STARTTLS_PORTS = (25, 143, 587)


@dataclass(frozen=True)
class Mailbox:
    address: str
    options: dict[str, Any]
    secrets: dict[str, str] = field(default_factory=dict, repr=False)
    account_id: int | None = None

    @classmethod
    def of(cls, credentials: Credentials) -> "Mailbox":
        secrets = dict.fromkeys(SECRETS, "") | credentials.secrets
        return cls(credentials.external_id, credentials.options, secrets, credentials.account_id)

    @classmethod
    def without_secrets(cls, account: ChannelAccount) -> "Mailbox":
        return cls(account.external_id, account.options)

    @property
    def provider(self) -> str:
        return self.option("provider") or Provider.OTHER.value

    @property
    def username(self) -> str:
        return self.option("username") or self.address

    @property
    def poll_seconds(self) -> int:
        return self.options.get("poll_seconds") or DEFAULT_POLL_SECONDS

    @property
    def imap(self) -> Server | None:
        """None if its mail is only forwarded to us."""
        return preset.imap if (preset := PRESETS.get(self.provider)) else self._server("imap")

    @property
    def smtp(self) -> Server | None:
        return preset.smtp if (preset := PRESETS.get(self.provider)) else self._server("smtp")

    @property
    def oauth(self) -> OAuthService | None:
        return preset.oauth if (preset := PRESETS.get(self.provider)) else None

    @property
    def files_sent_mail_itself(self) -> bool:
        return self.smtp is not None and any(
            self.smtp.host == preset.smtp.host for preset in PRESETS.values()
        )

    def option(self, name: str) -> str:
        return self.options.get(name) or ""

    def _server(self, protocol: str) -> Server | None:
        host, port = self.option(f"{protocol}_host"), self.options.get(f"{protocol}_port")
        usual = Security.STARTTLS if port in STARTTLS_PORTS else Security.TLS
        security = self.option(f"{protocol}_security") or usual.value
        return Server(host, port or USUAL_PORTS[protocol][security], security) if host else None
