"""What became of an address, or of a whole sync. Codes are stored, and read in any language."""

from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _


class Outcome(models.TextChoices):
    IMPORTED = "imported", _("Imported.")
    UNCHANGED = "unchanged", _("Unchanged.")
    CHANGED = "changed", _("Changed.")
    UPDATED = "updated", _("Updated.")
    DELETED = "deleted", _("An admin deleted its document, so it is left out.")

    GONE = "gone", _("The page does not exist.")
    UNLINKED = "unlinked", _("No page or sitemap leads to it any more.")
    NOINDEX = "noindex", _("The page asks not to be indexed (noindex).")
    ROBOTS = "robots", _("The website’s robots.txt does not let Balcão read it.")
    MOVED = "moved", _("It has moved to %(detail)s")
    DUPLICATE = "duplicate", _("It is the same page as %(detail)s")
    OTHER_SOURCE = "other_source", _("Another of your websites already imports it.")
    OUTSIDE = "outside", _("It is outside the address that you gave.")
    OVER_LIMIT = "over_limit", _("The page limit was reached.")

    REDIRECTED = "redirected", _("It redirects to %(detail)s")
    REDIRECT_LOOP = "redirect_loop", _("It redirects without end.")
    LOGIN = "login", _("It asks for a login. Balcão reads only pages that are open to everyone.")
    BLOCKED = (
        "blocked",
        _("The website turned Balcão away. Allow the user agent “Balcao” in its bot protection."),
    )
    MAINTENANCE = "maintenance", _("It shows a maintenance or error notice.")
    SAME_NOTICE = "same_notice", _("It now shows the same text as other pages, as a notice would.")
    LIKE_NOTICE = (
        "like_notice",
        _("It has lost most of its text, as if to a notice. That is believed after three days."),
    )
    JAVASCRIPT = (
        "javascript",
        _("The page needs JavaScript to show its text, and Balcão runs none. Upload it as a file."),
    )
    EMPTY = "empty", _("The page has no text.")
    UNSUPPORTED = "unsupported", _("It is neither a web page nor a PDF.")
    TOO_LARGE = "too_large", _("It is too large.")
    UNREADABLE = "unreadable", _("Its content could not be read.")
    HTTP_ERROR = "http_error", _("The website answered with the error HTTP %(detail)s.")
    BUSY = "busy", _("The website is down or asks for a pause (HTTP %(detail)s).")
    UNREACHABLE = "unreachable", _("The website could not be reached, or did not answer in time.")
    CERTIFICATE = "certificate", _("The website’s security certificate is not valid.")
    PRIVATE = (
        "private",
        _("The address is on a private network, which BALCAO_ALLOW_PRIVATE_URLS does not allow."),
    )

    # Of a whole sync.
    NO_ROBOTS = (
        "no_robots",
        _("The website’s robots.txt gave the error HTTP %(detail)s, so no page may be read."),
    )
    ELSEWHERE = (
        "elsewhere",
        _("The address now leads to %(detail)s. If the website has moved, change the address."),
    )
    MOSTLY_MISSING = (
        "mostly_missing",
        _(
            "Most pages are missing, which looks like an outage. "
            "They will be removed if they are still missing after a day."
        ),
    )
    NOTHING = "nothing", _("No page with readable text was found at this address.")
    INTERNAL = "internal", _("The sync stopped on an error. The server’s log has the details.")


IN_STEP = (Outcome.IMPORTED, Outcome.UNCHANGED, Outcome.CHANGED, Outcome.UPDATED)
# A document goes when its page has one of these. With any other, it stays as it was.
LEAVING = (
    Outcome.GONE,
    Outcome.UNLINKED,
    Outcome.NOINDEX,
    Outcome.ROBOTS,
    Outcome.MOVED,
    Outcome.DUPLICATE,
    Outcome.OUTSIDE,
    Outcome.OVER_LIMIT,
)
# What a notice that we do not recognise looks like at first.
MAY_BE_NOTICES = (Outcome.CHANGED, Outcome.NOINDEX, Outcome.DUPLICATE, Outcome.LIKE_NOTICE)
# Worth another try in a moment.
OUTAGES = (Outcome.BUSY, Outcome.UNREACHABLE)


def describe(code: str, detail: str = "") -> str:
    return str(Outcome(code).label) % {"detail": detail}


def error_of(problem: dict[str, Any] | None) -> str | None:
    return describe(**problem) if problem else None
