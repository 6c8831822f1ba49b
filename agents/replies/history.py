from django.db.models import QuerySet

from agents.replies.subjects import with_subject
from agents.replies.visited import page_of
from agents.turns import Chat, Turn
from inbox.actions.ai import Choice
from inbox.channels.registry import reply_style_of
from inbox.models import Activity, Author, Conversation, Message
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
    turns = [
        _turn(next(as_written), pending=True)
        if message in newest_pending
        else _turn(message, pending=False)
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


def _turn(message: Message, *, pending: bool) -> Turn:
    # A public system message is the notice of a handoff, or of what came of one.
    author = "handoff" if message.author == Author.SYSTEM else message.author
    files = tuple(each.name for each in message.attachments.all() if not each.is_decoration)
    choices = tuple(Choice(each["label"], each["document_id"]) for each in message.choices)
    text = with_subject(message.subject, message.text)
    about, page = message.about, page_of(message)
    return Turn(author, text, pending, about, files, choices, page=page)  # type: ignore[arg-type]
