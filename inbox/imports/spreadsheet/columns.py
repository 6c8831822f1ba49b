"""What a heading means, in Portuguese or English."""

import re
from enum import Enum

from tenants.lib.text import fold


class Meaning(Enum):
    """Each with its headings, the likeliest to be right first."""

    NAME = "nome completo, full name, name, nome, contact name, nome contato, nome cliente, \
        customer name, display name, cliente, customer, contato, contact, razao social"
    FIRST_NAME = "first name, given name, primeiro nome"
    LAST_NAME = "last name, surname, family name, sobrenome, ultimo nome"
    PHONE = "whatsapp, numero whatsapp, whatsapp number, whats, zap, celular, telefone celular, \
        numero celular, cel, mobile, mobile phone, mobile number, cell, cell phone, telemovel, \
        phone number, phone, telefone, numero telefone, telephone, fone, tel, phone value, \
        telefone contato, contact phone, telefone cliente, customer phone, telefone fixo"
    COUNTRY_CODE = "ddi, country code, codigo pais"
    AREA_CODE = "ddd, area code"
    EMAIL = "email, email address, endereco email, email value, mail, correio eletronico, \
        email contato, contact email, email cliente, customer email"
    # Not "id": in Chatwoot's export and most others, that is a number that no program sends us.
    EXTERNAL_ID = "external id, id externo, identifier, identificador"


# "Telefone 1 (com DDD)" and "E-mail do cliente" say no more than their nouns.
FILLER = re.compile(r"\(.*?\)|\b(?:com ddd|principal|primary|d[aeo])\b|[^a-z]")
HEADINGS = {
    "".join(heading.split()): (meaning, rank)
    for meaning in Meaning
    for rank, heading in enumerate(meaning.value.split(","))
}
IDENTIFYING = {Meaning.PHONE, Meaning.EMAIL, Meaning.EXTERNAL_ID}
LONGEST_HEADING = 100


def columns_in(headings: list[str]) -> dict[Meaning, list[int]]:
    """The places of the columns with each meaning, the best first."""
    found = [
        (known, place) for place, heading in enumerate(headings) if (known := _meaning_of(heading))
    ]
    columns: dict[Meaning, list[int]] = {}
    for (meaning, _rank), place in sorted(found, key=lambda each: (each[0][1], each[1])):
        columns.setdefault(meaning, []).append(place)
    return columns


def _meaning_of(heading: str) -> tuple[Meaning, int] | None:
    if "@" in heading or len(heading) > LONGEST_HEADING:
        return None
    words = fold(heading).replace("_", " ")
    # "Celular/WhatsApp"
    readings = (HEADINGS.get(FILLER.sub("", part)) for part in (words, *words.split("/")))
    return next(filter(None, readings), None)
