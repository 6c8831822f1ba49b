"""How an attempt ended, and the words for it."""

from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inbox.models import Delivery

LONGEST_DETAILS = 300


class Problem(models.TextChoices):
    NO_CONNECTION = "no_connection", _("The server could not be reached.")
    NO_ANSWER = "no_answer", _("The server did not answer in time.")
    INTERRUPTED = "interrupted", _("Balcão was interrupted while sending it.")
    ARCHIVED = "archived", _("The conversation was archived before it was sent.")
    REMOVED = "removed", _("It was removed before it was sent.")
    UNREADABLE = "unreadable", _("The stored secret cannot be read. An admin must replace it.")

    CERTIFICATE = "certificate", _("The server’s certificate is not valid.")
    PRIVATE = "private", _("The address is not public, and BALCAO_ALLOW_PRIVATE_URLS is not set.")
    REDIRECT = "redirect", _("The server answered with a redirect, which is not followed.")
    HTTP_ERROR = "http_error", _("The server answered with an error.")
    GONE = "gone", _("The server answered that it is gone, so the webhook was turned off.")
    TURNED_OFF = "turned_off", _("The webhook was turned off.")
    OTHER_SITE = "other_site", _("The webhook no longer covers this conversation’s site.")

    DISCONNECTED = "disconnected", _("The channel that this customer wrote to was disconnected.")
    TOKEN = "token", _("The access token has expired or was revoked. An admin must replace it.")
    PERMISSION = "permission", _("The access token lacks a permission. An admin must grant it.")
    NOT_REGISTERED = "not_registered", _("The number is not registered for the Cloud API.")
    WINDOW = "window", _("Over 24 hours have passed since the customer’s last message.")
    OVERTAKEN = "overtaken", _("The team answered from another app before it was sent.")
    REOPENED = "reopened", _("The conversation was reopened before it was sent.")
    THROTTLED = "throttled", _("Too many messages were sent in a short time.")
    OUTAGE = "outage", _("The service is having problems.")
    RECIPIENT = "recipient", _("This person cannot be reached. Their app may be out of date.")
    TEST_NUMBER = "test_number", _("This is a test number, and the customer is not on its list.")
    PAYMENT = "payment", _("The business account has a problem with its payment method.")
    RESTRICTED = "restricted", _("The business account is restricted or locked.")
    NEEDS_PHONE = "needs_phone", _("This kind of message needs the customer’s phone number.")
    FILE = "file", _("The file’s type or size was not accepted.")
    TEMPLATE = "template", _("The template was not accepted. It may have changed or been paused.")
    IMAP_LOGIN = "imap_login", _("The IMAP server refused the login. An admin must repair it.")
    SMTP_LOGIN = "smtp_login", _("The SMTP server refused the login. An admin must repair it.")
    SIGN_IN = "sign_in", _("An admin must sign in to the mailbox again.")
    NO_TLS = "no_tls", _("The server does not offer that kind of encryption on this port.")
    ADDRESS = "address", _("The customer’s e-mail address was not accepted.")
    BOUNCED = "bounced", _("The e-mail bounced.")
    NO_GATEWAY = "no_gateway", _("This inbox has no gateway address. An admin must enter it.")
    GATEWAY = "gateway", _("The gateway could not send it.")
    REFUSED = "refused", _("The service refused it.")


UNREACHABLE = (Problem.NO_CONNECTION, Problem.CERTIFICATE)
SERVER_PROBLEMS = (*UNREACHABLE, Problem.NO_ANSWER, Problem.OUTAGE)


@dataclass(frozen=True)
class Outcome:
    # PENDING means that it surely did not arrive, or that a repeat does no harm.
    status: Delivery
    problem: str = ""
    code: int | None = None
    external_id: str = ""
    retry_after: int = 0
    details: str = ""  # the provider's own words, which may name the customer

    @property
    def is_outage(self) -> bool:
        """The server failed, and not just this request."""
        is_server_error = self.problem == Problem.HTTP_ERROR and (self.code or 0) >= 500
        return is_server_error or self.problem in SERVER_PROBLEMS

    @property
    def is_an_answer(self) -> bool:
        """The server took it or refused it, and so is at work."""
        return not self.is_outage and bool(self.code or not self.problem)


def as_details(words: str) -> str:
    """A provider's words on one line, short enough to show beside ours."""
    return " ".join(words.split())[:LONGEST_DETAILS]


def explain(problem: str, code: int | None, details: str = "") -> str:
    words = str(Problem(problem).label) if problem else ""
    if words and code:
        words = gettext("%(problem)s (Code %(code)d)") % {"problem": words, "code": code}
    return f"{words} “{details}”" if words and details else words
