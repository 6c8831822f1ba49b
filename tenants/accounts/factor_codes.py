"""The two kinds of code: an authenticator app's (TOTP, RFC 6238) and recovery codes."""

import re
import secrets
import textwrap
import unicodedata

import pyotp
import segno
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe
from pyotp.exceptions import OTPVerificationError

from tenants.models import ApiKey, Member, User

ISSUER = "Balcão"
# A phone's clock may be one step of 30 seconds early or late.
DRIFT_STEPS = 1

RECOVERY_CODES = 10
# No 0, o, 1, i or l, which are confused on paper. Sixteen of these make 79 random bits.
RECOVERY_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
RECOVERY_LENGTH = 16


def normalize(typed: str) -> str:
    """Without the spaces, dashes and invisible marks that apps show and people copy."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed)).lower()


def in_groups(text: str, separator: str) -> str:
    return separator.join(textwrap.wrap(text, 4))


def new_secret() -> str:
    return pyotp.random_base32()


def is_from_app(typed: str) -> bool:
    return len(normalize(typed)) != RECOVERY_LENGTH


def step_of(secret: str, typed: str) -> int | None:
    """The time step in which the app showed this code, if that is now."""
    try:
        return pyotp.TOTP(secret).verify_and_get_timecode(
            normalize(typed), for_time=timezone.now(), valid_window=DRIFT_STEPS
        )
    except OTPVerificationError:
        return None


def app_link(secret: str, member: Member) -> str:
    # An address may have several logins, and some apps overwrite an entry of the same name.
    name = f"{member.user.email} ({member.organization.slug})"
    return pyotp.TOTP(secret).provisioning_uri(name, issuer_name=ISSUER)


def qr_code(link: str) -> SafeString:
    return mark_safe(segno.make(link, micro=False).svg_inline(omitsize=True, light="#fff"))


def new_recovery_codes() -> list[str]:
    return [in_groups(_random_code(), "-") for _each in range(RECOVERY_CODES)]


def recovery_digest(user: User, typed: str) -> str:
    """Not keyed by SECRET_KEY, so that recovery codes still work if that is lost."""
    return ApiKey.digest_of(f"{user.pk} {normalize(typed)}")


def _random_code() -> str:
    return "".join(secrets.choice(RECOVERY_ALPHABET) for _each in range(RECOVERY_LENGTH))
