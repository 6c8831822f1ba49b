"""Reads all the messages of one conversation."""

from collections.abc import Iterator

from inbox.imports.chatwoot.client import Chatwoot, Failed
from inbox.imports.chatwoot.lists import id_of, records_in
from tenants.lib.lenient_json import LenientJson

PAGE = 20
MOST_IN_A_RANGE = 1000
LARGEST_ID = 2**31 - 1


def messages_of(chatwoot: Chatwoot, conversation_id: int) -> list[LenientJson]:
    path = f"conversations/{conversation_id}/messages"
    found: dict[int, LenientJson] = {}
    query: dict[str, int] = {}
    while True:
        page = {id_of(each): each for each in records_in(chatwoot.get(path, **query))}
        page.pop(0, None)
        if page.keys() <= found.keys():
            break
        found |= page
        query = {"before": min(page)}
    # Pages are cut by id but ordered by time. So `before` never reaches an old message that was
    # added late, as gateways do when they fetch a phone's history.
    if len(found) >= PAGE:
        found |= {id_of(each): each for each in _in_range(chatwoot, path, 0, LARGEST_ID)}
    return [record for id, record in found.items() if id]


def _in_range(chatwoot: Chatwoot, path: str, first: int, end: int) -> Iterator[LenientJson]:
    try:
        records = records_in(chatwoot.get(path, after=first, before=end))
    except Failed as failure:
        if failure.status in (400, 404, 422):  # a version that knows no ranges
            return
        raise
    yield from records
    ids = sorted(filter(lambda id: first <= id < end, map(id_of, records)))
    if len(set(ids)) >= MOST_IN_A_RANGE:
        middle = ids[len(ids) // 2]
        yield from _in_range(chatwoot, path, first, middle)
        yield from _in_range(chatwoot, path, middle, end)
