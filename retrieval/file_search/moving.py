"""A store belongs to the Google project of the key that made it."""

import structlog

from retrieval.file_search.copies import forget_store
from retrieval.providers import cause_of, gemini_client
from tenants.models.provider_key import Credentials

log = structlog.get_logger(__name__)


def leave_store(store: str, old: Credentials, new: Credentials) -> bool:
    """After a change of key, deletes a store that the new one cannot reach, and starts another.

    Otherwise its texts would stay with Google for ever. Returns False if they may have.
    """
    try:
        if any(each.name == store for each in gemini_client(new).file_search_stores.list()):
            return True
        forget_store(store)
        gemini_client(old).file_search_stores.delete(name=store, config={"force": True})
    except Exception as error:  # the SDK's, its HTTP client's and JSON's share no base
        log.warning("file_search_store_left", store=store, cause=cause_of(error))
        return False
    return True
