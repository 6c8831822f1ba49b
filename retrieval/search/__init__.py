from retrieval.search.request import Audience, SearchRequest
from retrieval.search.results import Hit, SearchResult
from retrieval.search.run import search

__all__ = ["Audience", "Hit", "SearchRequest", "SearchResult", "search"]
