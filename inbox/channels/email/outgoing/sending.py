"""One attempt to send a reply."""

from contextlib import suppress

import structlog
from django.db import DatabaseError

from inbox.channels.adapter import CallFailed
from inbox.channels.email import copies
from inbox.channels.email.mailbox import Mailbox
from inbox.channels.email.outgoing.composing import compose, deliverable
from inbox.channels.email.servers import imap, smtp
from inbox.models import Delivery, Message
from inbox.outbox.outcomes import Problem

log = structlog.get_logger(__name__)


def send(mailbox: Mailbox, message_id: int, recipient: str, reference: str) -> None:
    message = Message.objects.select_related("conversation__contact").get(id=message_id)
    if not recipient:
        raise CallFailed(Delivery.FAILED, Problem.ADDRESS)
    try:
        recipient = deliverable(recipient)
        mail = compose(mailbox, message, recipient, reference)
    except UnicodeError:
        raise CallFailed(Delivery.FAILED, Problem.ADDRESS) from None
    except OSError:  # the storage, so nothing has left
        raise CallFailed(Delivery.PENDING, Problem.INTERRUPTED) from None
    refused = smtp.send(
        mailbox, mail, recipient, [each for each in message.cc if each != recipient]
    )
    # From here on no error may pass for a failed send, which would be tried again.
    if refused:
        with suppress(DatabaseError):
            copies.note_undelivered(message_id, refused)
    if mailbox.imap and not mailbox.files_sent_mail_itself:
        try:
            imap.file_as_sent(mailbox, mail)
        except CallFailed as failure:
            log.warning("not_filed_as_sent", message_id=message_id, problem=failure.outcome.problem)
