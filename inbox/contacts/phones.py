"""The ways one phone number is written."""

import re

import phonenumbers

# WhatsApp still knows many Brazilian mobiles without their ninth digit. Landlines start with 2-5.
BRAZILIAN_MOBILE = re.compile(r"(55[1-9]{2})9?([6-9][0-9]{7})")
# And Mexican ones with a 1 that is no longer dialled.
MEXICAN = re.compile(r"521?([2-9][0-9]{9})")
LONGEST_BRAZILIAN_NATIONAL = 11


def digits_of(number: str) -> str:
    return re.sub(r"[^0-9]", "", number)


def canonical(number: str) -> str:
    """Takes a number with its country code, and returns its digits as they are dialled today."""
    return _forms(digits_of(number))[0]


def spellings(number: str) -> list[str]:
    """The one given comes first."""
    digits = digits_of(number)
    return list(dict.fromkeys([digits, *_forms(digits)]))


def as_typed(number: str, language: str) -> str:
    """The canonical digits of a number that may lack its country code."""
    digits = digits_of(number).lstrip("0")
    is_national = "+" not in number and len(digits) <= LONGEST_BRAZILIAN_NATIONAL
    return canonical(f"55{digits}" if is_national and language == "pt-br" else digits)


def readable(number: str) -> str:
    try:
        parsed = phonenumbers.parse(f"+{canonical(number)}")
    except phonenumbers.NumberParseException:
        return number
    return phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.INTERNATIONAL)


def _forms(digits: str) -> list[str]:
    if found := BRAZILIAN_MOBILE.fullmatch(digits):
        return [f"{found[1]}9{found[2]}", f"{found[1]}{found[2]}"]
    if found := MEXICAN.fullmatch(digits):
        return [f"52{found[1]}", f"521{found[1]}"]
    return [digits]
