"""A socket is authenticated once, so it has to be told when that may no longer hold."""

from tenants.lib.after_commit import broadcast


def group_of_user(user_id: int) -> str:
    return f"user.{user_id}"


def recheck_sockets(user_id: int) -> None:
    """Call it after the session has ended, or in the transaction that changes the rights."""
    broadcast(group_of_user(user_id), {"type": "recheck"})
