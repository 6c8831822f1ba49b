"""Reads the phone number that a visitor typed. In doubt about its country, it asks for the code."""

import re

import phonenumbers
from django.utils.translation import gettext as _
from phonenumbers import PhoneNumber, PhoneNumberFormat, format_number

from tenants.errors import Refused

# North Americans write 555-123-4567. Brazilians do not, though 55 5123-4567 is one of theirs.
THREE_THREE_FOUR = re.compile(r"\D*(1\D+)?[1-9]\d{2}\D+\d{3}\D+\d{4}\D*")
# A Brazilian mobile has a digit more than its landlines, and than most other countries' numbers.
MOBILE_DIGITS = 11


def read_phone(text: str, region: str | None, browser_language: str) -> str:
    """In E.164. `region` is the organization's, and `browser_language` a tag such as "en-us"."""
    number = _valid(text, None) or _without_code(text, region, browser_language)
    return format_number(number, PhoneNumberFormat.E164)


def spaced(stored: str) -> str:
    """The same digits, grouped as their country groups them."""
    number = _valid(stored, None)
    return format_number(number, PhoneNumberFormat.INTERNATIONAL) if number else stored


def _without_code(text: str, region: str | None, browser_language: str) -> PhoneNumber:
    home = None if THREE_THREE_FOUR.fullmatch(text) else _valid(text, region)
    browser_region = _region_of(browser_language)
    if home and browser_region == region:
        return home
    # Browsers say "en-US" all over the world, so this reading can raise a doubt but settle none.
    abroad = None if browser_region == region else _valid(text, browser_region)
    if home and abroad in (None, home) and len(str(home.national_number)) == MOBILE_DIGITS:
        return home
    readings = [
        format_number(each, PhoneNumberFormat.INTERNATIONAL) for each in (abroad, home) if each
    ]
    if readings:
        message = _("Which country is this number in? Write it with its code, as in %(numbers)s.")
        message %= {"numbers": " / ".join(dict.fromkeys(readings))}
    else:
        message = _("Write an e-mail, or a phone number with its country and area codes.")
    raise Refused("invalid", message, "reach")


def _region_of(language: str) -> str | None:
    if language == "pt":  # Portugal's numbers are too short to pass for Brazilian
        return "BR"
    return language.rpartition("-")[2].upper() if "-" in language else None


def _valid(text: str, region: str | None) -> PhoneNumber | None:
    try:
        number = phonenumbers.parse(text, region)
    except phonenumbers.NumberParseException:
        return None
    return number if phonenumbers.is_valid_number(number) else None
