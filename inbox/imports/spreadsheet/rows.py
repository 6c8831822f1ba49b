"""One row as a person."""

import hashlib
import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from inbox.contacts import phones
from inbox.contacts.attributes import Attributes, bounded, flatten
from inbox.imports import whatsapp_ids
from inbox.imports.people import Person
from inbox.imports.spreadsheet import cells
from inbox.imports.spreadsheet.columns import Meaning
from inbox.imports.spreadsheet.table import Row, Table

# Chatwoot's export can hold these, each as a JSON object.
NESTED = ("custom_attributes", "additional_attributes")
LOCAL_NUMBER_DIGITS = 9
COUNTRY_CODE = re.compile(r"\+?([1-9][0-9]{0,2})")
SHOWN_LENGTH = 60


class RowReader:
    def __init__(self, table: Table, row: Row, language: str) -> None:
        self.table, self.language = table, language
        self.unread = {place: cell for place, cell in enumerate(row.cells) if cell}
        self.problems: list[str] = []

    def person(self) -> Person | None:
        """A value that cannot be read is left out. None if that leaves no way to know them."""
        if any(place >= len(self.table.headings) for place in self.unread):
            self.problems.append(_("It has more cells than there are headings."))
            return None
        external_id = self._take(Meaning.EXTERNAL_ID, cells.id_in)
        number = self._take(Meaning.PHONE, self._number)
        email = self._take(Meaning.EMAIL, cells.address_in)
        gateway_id = ""
        if whatsapp_ids.is_one(external_id):  # a gateway's, in Chatwoot's export
            its_number, gateway_id = whatsapp_ids.read(external_id)
            is_a_phone = number and not whatsapp_ids.is_made_of(number, gateway_id)
            number, external_id = number if is_a_phone else its_number, ""
        known_by = [external_id, number, email, gateway_id]
        if not any(known_by):
            self.problems = self.problems or [_("It has no phone, e-mail or external id.")]
            return None
        return Person(
            key="csv:" + hashlib.sha256(json.dumps(known_by).encode()).hexdigest()[:32],
            name=self._name(),
            external_id=external_id,
            number=number,
            email=email,
            gateway_id=gateway_id,
            attributes=self._attributes(),
        )

    def _take(self, meaning: Meaning, read: Callable[[str], str] = str) -> str:
        """The first that can be read. A second phone stays, to become an attribute."""
        for place in self.table.columns.get(meaning, []):
            cell = self.unread.pop(place, "")
            try:
                if not cells.is_blank(cell):
                    return read(cell)
            except cells.Unreadable as problem:
                self.problems.append(f"“{Truncator(cell).chars(SHOWN_LENGTH)}” {problem}")
        return ""

    def _number(self, cell: str) -> str:
        if len(phones.digits_of(cell)) <= LOCAL_NUMBER_DIGITS and "+" not in cell:
            cell = f"{self._take(Meaning.AREA_CODE)}{cell}"
        return cells.number_in(cell, self.language, self._country_code())

    def _country_code(self) -> str:
        """Under the same heading, "BR" is an attribute."""
        for place in self.table.columns.get(Meaning.COUNTRY_CODE, []):
            if found := COUNTRY_CODE.fullmatch(self.unread.get(place, "")):
                return found[1]
        return ""

    def _name(self) -> str:
        name, first = self._take(Meaning.NAME), self._take(Meaning.FIRST_NAME)
        name, last = name or first, self._take(Meaning.LAST_NAME)
        return " ".join((name if name.endswith(f" {last}") else f"{name} {last}").split())[:200]

    def _attributes(self) -> Attributes:
        values: dict[str, Any] = {}
        for place, cell in self.unread.items():
            heading = " ".join(self.table.headings[place].split()) or f"#{place + 1}"
            name = f"{heading} {place + 1}" if heading in values else heading
            values |= (heading in NESTED and _object_in(cell)) or {name: cell}
        attributes = flatten({name: value for name, value in values.items() if value != "{}"})
        if bounded(attributes) != attributes:
            self.problems.append(_("Its other columns hold too much, so some were cut."))
        return bounded(attributes)


def _object_in(cell: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        # Ruby writes {"a"=>1}.
        if isinstance(value := json.loads(cell.replace('"=>', '":').replace('" =>', '":')), dict):
            return value
    return {}
