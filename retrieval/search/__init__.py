from retrieval.search.request import Audience, SearchRequest
from retrieval.search.results import Hit, SearchResult
from retrieval.search.run import search, searches_remotely
from retrieval.search.visibility import can_read_all

__all__ = [
    "Audience",
    "Hit",
    "SearchRequest",
    "SearchResult",
    "can_read_all",
    "search",
    "searches_remotely",
]
