from collections.abc import Set

from retrieval.search.request import Audience
from retrieval.search.sql import select

VISIBLE = """
    SELECT id FROM retrieval_document document WHERE id = ANY(%(ids)s::bigint[]) AND {visible}
"""


def can_read_all(audience: Audience, document_ids: Set[int]) -> bool:
    """Whether a search made now could still read every one of these documents."""
    if not document_ids:
        return True
    return len(select(audience, VISIBLE, ids=list(document_ids))) == len(document_ids)
