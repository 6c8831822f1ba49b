"""Takes the next attachment from the queue, reads it, and stores whatever came of that."""

import threading

import structlog

from agents.attachments import queue
from agents.attachments.pictures import read_picture
from agents.attachments.result import Result
from agents.attachments.speech.transcribing import transcribe
from agents.replies.failures import describe
from inbox.actions.attachment_text import store_text
from inbox.models import Attachment
from inbox.models.attachment import TextStatus
from tenants.lib.storage import on_disk
from tenants.postgres.pool import outlasting_a_restart, release_connection
from tenants.scope import tenant

log = structlog.get_logger(__name__)

AT_ONCE = 2
# Only a worker's death leads to another attempt, and it may be this file that kills them.
MAX_ATTEMPTS = 3
WAS_OPENED = (TextStatus.READY, TextStatus.EMPTY, TextStatus.UNCLEAR, TextStatus.TOO_LONG)

# Each kind has its own, so that no picture waits for a voice note.
_slots = {speech: threading.Semaphore(AT_ONCE) for speech in (True, False)}


def start_reading(*, speech: bool) -> None:
    """On a thread of its own, so that it takes none from the replies and delays no shutdown."""
    if _slots[speech].acquire(blocking=False):
        threading.Thread(target=_read_all, args=[speech], daemon=True).start()


def _read_all(speech: bool) -> None:
    try:
        while read_next(speech=speech):
            pass
    except Exception:
        log.exception("reading_stopped")
    finally:
        _slots[speech].release()
        release_connection()


def read_next(*, speech: bool) -> bool:
    """False if nothing is due."""
    for organization_id, attachment_id in queue.due_attachments(speech=speech):
        with tenant(organization_id):
            if attachment := queue.claim(attachment_id):
                _read_and_store(attachment)
                return True
    return False


def _read_and_store(attachment: Attachment) -> None:
    release_connection()
    with queue.renewed(attachment):
        result = _read(attachment)
    attachment.text_status, attachment.text = result.status, result.text
    attachment.was_seen = result.was_seen
    # WebM and MP4 look alike with and without a picture, until they are opened.
    if result.status in WAS_OPENED:
        attachment.content_type = attachment.content_type.replace("video/", "audio/")
    outlasting_a_restart(lambda: store_text(attachment))


def _read(attachment: Attachment) -> Result:
    if attachment.text_attempts > MAX_ATTEMPTS:
        return Result(TextStatus.FAILED)
    try:
        with on_disk(attachment.file.name or "") as path:
            return (transcribe if attachment.may_be_speech else read_picture)(attachment, path)
    except Exception as error:
        cause = describe(error)
        log.warning("attachment_not_read", attachment_id=attachment.pk, cause=cause, exc_info=True)
        return Result(TextStatus.FAILED)
