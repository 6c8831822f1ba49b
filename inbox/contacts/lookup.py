"""Finds contacts by what someone typed, however it was stored."""

import json
import re
from functools import reduce
from operator import or_

from django.conf import settings
from django.db.models import Q
from django.utils import translation

from inbox.contacts import phones
from inbox.contacts.attributes import UNVERIFIED_PHONE
from inbox.models import Channel, Contact, Identity
from inbox.models.contact import FORMER, PHONE_ENDING_DIGITS
from tenants.lib.text import fold
from tenants.models import Grant

TAX_ID_MASKS = {11: "000.000.000-00", 14: "00.000.000/0000-00"}


def with_phone(grant: Grant, phone: str) -> Q:
    numbers = [f"+{each}" for each in _readings(phone)]
    typed = {f"attributes__{UNVERIFIED_PHONE}__in": numbers}
    return Q(id__in=ids_with_phone(phone)) | Q(**typed) | left_in_chat(*numbers)


def left_in_chat(*addresses: str) -> Q:
    """Matches the JSON as text, in which the quotes keep it to a whole value."""
    values = (f": {json.dumps(each, ensure_ascii=False)}" for each in addresses)
    return reduce(or_, (Q(left_in_chat__icontains=each) for each in values), Q(pk=None))


def ids_with_phone(phone: str) -> list[int]:
    """A number with no country or area code matches any. One that they gave up counts too."""
    if len(phones.digits_of(phone).lstrip("0")) < PHONE_ENDING_DIGITS:
        return []
    wanted = _readings(phone)
    near = Contact.objects.filter(phone_ending__in={each[-PHONE_ENDING_DIGITS:] for each in wanted})
    on_whatsapp = Identity.objects.filter(
        channel__in=[Channel.WHATSAPP, Channel.GATEWAY],
        external_id__in=[*wanted, *(FORMER + each for each in wanted)],
    )
    return [
        *on_whatsapp.values_list("contact_id", flat=True),
        *(
            id
            for id, stored in near.values_list("id", "phone")
            if any(a.endswith(b) or b.endswith(a) for a in _readings(stored) for b in wanted)
        ),
    ]


def ids_with_tax_id(typed: str) -> list[int]:
    """Those whose external id is this CPF or CNPJ, with or without its dots."""
    digits = re.sub(r"[-./ ]", "", typed)
    if not re.fullmatch(r"[0-9]+", digits) or len(digits) not in TAX_ID_MASKS:
        return []
    spellings = [digits, TAX_ID_MASKS[len(digits)].replace("0", "{}").format(*digits)]
    named = Identity.objects.filter(external_id__in=spellings)
    return list(named.values_list("contact_id", flat=True))


def ids_shown_as(name: str) -> list[int]:
    """The contact with no details that the inbox calls "Customer 7", in any of its languages."""
    number = re.search(r"\s#?([0-9]{1,18})$", name)
    if not number:
        return []
    nameless = Contact(id=int(number[1]))
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            if fold(str(nameless)).split() == fold(name).replace("#", "").split():
                same = Contact.objects.filter(id=nameless.pk, name="", email="", phone="")
                return list(same.values_list("id", flat=True))
    return []


def _readings(phone: str) -> set[str]:
    # Someone who writes to an English-speaking desk may still give a Brazilian number bare.
    numbers = {phones.as_typed(phone, language) for language in ("pt-br", "en")}
    return {spelling for number in numbers for spelling in phones.spellings(number)}
