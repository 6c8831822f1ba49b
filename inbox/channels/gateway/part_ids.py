"""The id by which a gateway knows each request of a reply.

WAHA skips an id that it has sent before, so a reply's second file needs one of its own.
"""

SPAN = 10**12  # far above any message's id, and still exact in JavaScript


def id_of_part(message_id: int, position: int) -> int:
    return message_id + position * SPAN


def message_id_in(part_id: int) -> int:
    return part_id % SPAN
