"""What a burst's files mean for its reply: a wait, a request to type, a person, or a picture."""

from datetime import datetime, timedelta
from itertools import takewhile

from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agents.turns import Turn
from agents.work import Answer, Decision, ShownFile, Work
from inbox.actions.ai import Handoff
from inbox.models import Attachment, Conversation, HandoffReason
from inbox.models.attachment import TextStatus
from tenants.postgres.pool import release_connection

# From the arrival of the oldest unread file of its kind. After that the reply goes on without it.
SPEECH_PATIENCE = timedelta(minutes=3)
PICTURE_PATIENCE = timedelta(minutes=1)
WORDLESS = (TextStatus.EMPTY, TextStatus.UNCLEAR)
MOST_SHOWN = 5
MOST_SHOWN_BYTES = 12 * 1024 * 1024  # Gemini takes 20 MB in a request, after base64


def end_of_wait(conversation: Conversation) -> datetime | None:
    """When the reply stops waiting for the text of the burst's files. None if it need not wait."""
    pending = list(_files_of_burst(conversation).filter(text_status=TextStatus.PENDING))
    speech = [file for file in pending if file.may_be_speech]
    pictures = [file for file in pending if file.may_show_text]
    ends = [
        files[0].text_asked_at + patience
        for files, patience, is_needed in [
            (speech, SPEECH_PATIENCE, True),
            (pictures, PICTURE_PATIENCE, conversation.organization.shares_files),
        ]
        if is_needed and files and files[0].text_asked_at
    ]
    return max((end for end in ends if end > timezone.now()), default=None)


def files_to_show(conversation: Conversation, through: int) -> list[ShownFile]:
    """Those that the model has already read, so it is known to accept them. The newest win."""
    organization = conversation.organization
    if not organization.shares_files:
        return []
    seen = _files_of_burst(conversation).filter(
        message_id__lte=through, was_seen=True, content_type__in=organization.model_profile.sees
    )
    newest = list(seen.order_by("-id")[:MOST_SHOWN])
    release_connection()
    shown, room = [], MOST_SHOWN_BYTES
    for attachment in newest:
        if attachment.size <= room:
            room -= attachment.size
            with attachment.file.open("rb") as file:
                shown.append(ShownFile(file.read(), attachment.content_type))
    return shown[::-1]


def decision_for_files(work: Work) -> Decision | None:
    """What to do without asking a model, when the burst has files that none could make out."""
    turns = work.chat.turns
    # What came before a handoff, a person has seen and handed back.
    unseen = takewhile(lambda turn: turn.author != "handoff", reversed(turns))
    burst = [turn for turn in unseen if turn.pending]
    unheard = [status for turn in burst for status in turn.unheard]
    if lost := [status for status in unheard if status not in WORDLESS]:
        return _to_a_person(work, lost[0])
    if any(work.chat.pending) or any(turn.file_texts for turn in burst):
        # It may hold the real question, so an answer to the rest would lose that.
        return _to_a_person(work, TextStatus.UNCLEAR) if TextStatus.UNCLEAR in unheard else None
    files = sum(len(turn.files) for turn in burst)
    if files > len(unheard):
        return _to_a_person(work, "")
    if unheard and _was_asked_to_type(turns):
        return _to_a_person(work, TextStatus.EMPTY)
    return _request_to_type(work) if unheard else None


def _files_of_burst(conversation: Conversation) -> QuerySet[Attachment]:
    burst = conversation.unanswered().filter(id__gt=conversation.attended_through or 0)
    return Attachment.objects.filter(message__in=burst.order_by())


def _was_asked_to_type(turns: tuple[Turn, ...]) -> bool:
    before = [turn for turn in turns if turn.author == "customer" and not turn.pending]
    return bool(before and before[-1].unheard and not before[-1].text)


def _request_to_type(work: Work) -> Answer:
    with translation.override(work.chat.language):
        return Answer(
            _(
                "I could not understand your voice message. Please type your question, or tell me "
                "if you would rather talk to a person."
            )
        )


def _to_a_person(work: Work, status: str) -> Handoff:
    with translation.override(work.audience.organization.language):
        summaries = {
            "": _("The customer sent files and no text. The AI cannot read them."),
            TextStatus.EMPTY: _("The AI could not make out the customer’s voice notes, twice."),
            TextStatus.UNCLEAR: _("The AI could not make out one of the customer’s voice notes."),
            TextStatus.TOO_LONG: _("The customer’s voice note is too long to be transcribed."),
            TextStatus.PENDING: _("The customer’s voice note was not transcribed in time."),
        }
        summary = summaries.get(status) or _("The customer’s voice note could not be transcribed.")
    return Handoff(HandoffReason.NEEDS_ACTION, summary)
