"""Phones, addresses and ids as they stand in a cell. What is in doubt is refused, not guessed."""

import re
import unicodedata

import phonenumbers
from django.utils.translation import gettext as _

from inbox.contacts import phones
from inbox.contacts.addresses import NAMED, is_an_address
from inbox.imports import whatsapp_ids
from tenants.lib.text import LONGEST_ID

SCIENTIFIC = re.compile(r"(\d)(?:[.,](\d+))?E\+?(\d{1,2})", re.IGNORECASE)
# 5,51199E+12, opened again and shown in full.
ROUNDED = re.compile(r"55[0-9]{3}[1-9]0{7}")
WITH_DECIMALS = re.compile(r"(\d+)[.,]00?")
NOTHING = re.compile(r"[-–—?.0]*|#?n/?[ad]|null|none|nan|\\n", re.IGNORECASE)
BRAZILIAN_MOBILE_DIGITS = 11


class Unreadable(Exception):
    pass


def is_blank(cell: str) -> bool:
    return bool(NOTHING.fullmatch(cell))


def number_in(cell: str, language: str, country_code: str = "") -> str:
    """Its canonical digits. With a country code, the cell may repeat it or not."""
    text = _as_typed(unicodedata.normalize("NFKC", cell))
    if number := whatsapp_ids.read(text)[0]:
        return number
    if "+" in text:
        number = phones.as_typed(text, language)
        readings = {number} if phonenumbers.is_possible_number_string(f"+{number}", "ZZ") else set()
    elif country_code:
        whole = (f"+{country_code} {text}", f"+{text}")
        numbers = (phones.as_typed(each, language) for each in whole)
        readings = {each for each in numbers if each.startswith(country_code) and _exists(each)}
    else:
        languages = {language, "pt-br"} if _may_be_a_brazilian_mobile(text) else {language}
        readings = set(filter(_exists, (phones.as_typed(text, each) for each in languages)))
    if len(readings) != 1 or len(phones.digits_of(text)) > 20:
        raise Unreadable(_("is not one whole phone number. Write it as +55 11 91234-5678."))
    return readings.pop()


def address_in(cell: str) -> str:
    named = NAMED.fullmatch(cell)
    bare = "".join(c for c in (named[1] if named else cell) if unicodedata.category(c) != "Cf")
    address = bare.strip(" ;,").lower().removeprefix("mailto:")
    if not is_an_address(address):
        raise Unreadable(_("is not an e-mail address."))
    return address


def id_in(cell: str) -> str:
    if len(cell) > LONGEST_ID:
        raise Unreadable(_("is too long for an id."))
    return _as_typed(cell) if "+" in cell or WITH_DECIMALS.fullmatch(cell) else cell


def _as_typed(cell: str) -> str:
    """Undoes what a spreadsheet does to digits that it takes for a number."""
    scientific, whole = SCIENTIFIC.fullmatch(cell), WITH_DECIMALS.fullmatch(cell)
    text = scientific[1] + (scientific[2] or "") if scientific else whole[1] if whole else cell
    if (scientific and len(text) != int(scientific[3]) + 1) or ROUNDED.fullmatch(text):
        message = _("was rounded by a spreadsheet. Format the column as text, and enter it again.")
        raise Unreadable(message)
    return text


def _may_be_a_brazilian_mobile(text: str) -> bool:
    digits = phones.digits_of(text).lstrip("0")
    return len(digits) == BRAZILIAN_MOBILE_DIGITS and digits[2] == "9"


def _exists(number: str) -> bool:
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(f"+{number}"))
    except phonenumbers.NumberParseException:
        return False
