"""Finding contacts by their details or by any of their ids, whatever the accents."""

import re

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from inbox.contacts.lookup import ids_shown_as, ids_with_phone, ids_with_tax_id
from inbox.models import Contact

MATCHING = """
    SELECT id FROM balcao_contacts_matching(%s)
    UNION ALL SELECT contact_id FROM inbox_identity WHERE external_id IN (%s, %s)
    UNION ALL SELECT unnest(%s::bigint[])
"""


def matching(contacts: QuerySet[Contact], words: str) -> QuerySet[Contact]:
    named = [*ids_with_phone(re.sub(r"[^0-9+]", "", words)), *ids_shown_as(words)]
    named += ids_with_tax_id(words)
    return contacts.filter(id__in=RawSQL(MATCHING, [words, words, words.lower(), named]))
