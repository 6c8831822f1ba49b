"""How many documents a worker has in hand at once."""

from tenants.lib.shares import Share

SHIFTS_AT_ONCE = 4
# So that one is free for the others while an organization's provider hangs.
shifts_of_one = Share(SHIFTS_AT_ONCE - 1)
