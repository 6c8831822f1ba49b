"""The ways one phone number is written."""

import re
from contextlib import suppress

import phonenumbers
from phonenumbers import ValidationResult

# WhatsApp still knows many Brazilian mobiles without their ninth digit. Landlines start with 2-5.
BRAZILIAN_MOBILE = re.compile(r"(55[1-9]{2})9?([6-9][0-9]{7})")
# And Mexican ones with a 1 that is no longer dialled.
MEXICAN = re.compile(r"521?([2-9][0-9]{9})")
# Argentine mobiles have a 9 that is dialled only from abroad, and so is often left out.
ARGENTINE = re.compile(r"549?([1-3][0-9]{9})")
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
    """The canonical digits of a number that may lack its country code or have dialling prefixes."""
    digits = digits_of(number).lstrip("0")
    is_brazilian = "+" not in number and language == "pt-br"
    with suppress(phonenumbers.NumberParseException):
        parsed = (
            phonenumbers.parse(number, "BR")
            if is_brazilian
            else phonenumbers.parse(number if "+" in number else f"+{digits}")
        )
        if phonenumbers.is_possible_number_with_reason(parsed) == ValidationResult.IS_POSSIBLE:
            return canonical(f"{parsed.country_code}{parsed.national_number}")
    is_national = is_brazilian and len(digits) <= LONGEST_BRAZILIAN_NATIONAL
    return canonical(f"55{digits}" if is_national else digits)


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
    if found := ARGENTINE.fullmatch(digits):
        return [f"549{found[1]}", f"54{found[1]}"]
    return [digits]
