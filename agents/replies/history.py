from functools import partial

from django.db.models import QuerySet

from agents.replies.subjects import with_subject
from agents.replies.visited import page_of
from agents.turns import Chat, Turn
from inbox.actions.ai import Choice
from inbox.channels.registry import reply_style_of
from inbox.models import Activity, Attachment, Author, Conversation, Message
from inbox.models.message import ABOUT_RATING, IS_AUTOMATIC
from inbox.notices import customer_language

RECENT_MESSAGES = 20
PENDING_MESSAGES = 50


def chat_of(conversation: Conversation, through: int, *, in_the_queue: bool = False) -> Chat:
    """The public part of the conversation, as far as the customer message `through`.

    `in_the_queue`, what was handed off is not pending, since a person will answer it.
    """
    after = (in_the_queue and conversation.attended_through) or conversation.answered_through
    pending = conversation.unanswered().filter(id__gt=after, id__lte=through)
    newest_pending = list(pending.prefetch_related("attachments").reverse()[:PENDING_MESSAGES])
    earlier = (
        _spoken(conversation)
        .exclude(author=Author.CUSTOMER, is_history=False, id__gt=after)
        .order_by("-id")[:RECENT_MESSAGES]
    )
    # A channel may deliver a burst's fragments out of order.
    as_written = iter(sorted(newest_pending, key=lambda message: (message.sent_at, message.pk)))
    turn = partial(_turn, with_file_texts=conversation.organization.shares_files)
    turns = [
        turn(next(as_written), pending=True)
        if message in newest_pending
        else turn(message, pending=False)
        for message in sorted([*earlier, *newest_pending], key=lambda message: message.pk)
    ]
    style = reply_style_of(conversation.channel)
    language = customer_language(conversation)
    name, agent_name = conversation.contact.name, conversation.organization.agent_name
    return Chat(tuple(turns), language, name, style, in_the_queue, agent_name)


def turns_through(conversation: Conversation, through: int) -> list[Turn]:
    """The recent public messages as they stood when the customer message `through` came."""
    newest = _spoken(conversation).filter(id__lte=through).order_by("-id")
    return [_turn(message, pending=False) for message in newest[:RECENT_MESSAGES]][::-1]


def _spoken(conversation: Conversation) -> QuerySet[Message]:
    # A failure's notice is left out: nobody has dealt with what the customer said before it,
    # which may be a request for a person.
    public = conversation.messages.filter(private=False, is_removed=False)
    public = public.prefetch_related("attachments")
    return public.exclude(activity__in=[Activity.AI_GAVE_UP, *ABOUT_RATING]).exclude(IS_AUTOMATIC)


def _turn(message: Message, *, pending: bool, with_file_texts: bool = False) -> Turn:
    # A public system message is the notice of a handoff, or of what came of one.
    author = "handoff" if message.author == Author.SYSTEM else message.author
    files = [each for each in message.attachments.all() if not each.is_decoration]
    heard = [each for each in files if each.is_audio and each.text]
    others = [each for each in files if each not in heard]
    return Turn(
        author,  # type: ignore[arg-type]
        with_subject(message.subject, message.words),
        pending,
        message.about,
        page=page_of(message),
        files=tuple(each.name for each in others),
        choices=tuple(Choice(each["label"], each["document_id"]) for each in message.choices),
        is_spoken=bool(heard),
        unheard=tuple(each.text_status for each in others if _was_listened_to(each)),
        file_texts=tuple(each.text for each in others if each.text and with_file_texts),
    )


def _was_listened_to(attachment: Attachment) -> bool:
    return bool(attachment.text_status) and (attachment.is_audio or attachment.may_be_speech)
