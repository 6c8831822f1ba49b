"""What happens to a conversation, for code above the actions to follow.

Each is sent inside the action's transaction, with the conversation locked and perhaps not saved
yet. The sender is the `Conversation` class.
"""

from django.dispatch import Signal

# With `conversation`, `member` and `by`: the grant that did it, or None for routing and rules.
# Someone who takes a conversation themself is both `member` and `by`.
conversation_assigned = Signal()
# With `conversation` and `message`, for notes and activity lines too. Intake sends it, so a
# receiver must make no query for a message that it has nothing to do with.
message_added = Signal()
# With `conversation` and `kind`, a `TargetKind`. Once for each miss.
target_missed = Signal()
# With `conversation`.
conversation_resolved = Signal()
# With `conversation`, just before each action saves it. Rules, routing and targets act on this.
conversation_changing = Signal()
# With `member`, outside any transaction: they have opened the inbox, and may be free for work.
inbox_opened = Signal()
# With the `external_id` of a mail that is fetched again after a restore, and no conversation yet.
# A receiver returns whether it was erased with its sender.
ask_if_erased = Signal()
