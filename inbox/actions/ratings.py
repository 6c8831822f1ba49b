"""Asking a customer for a rating, and storing it. The caller has locked the conversation."""

from dataclasses import replace
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone, translation

from audit.trail import SYSTEM, record
from inbox.actions import state
from inbox.actions.openings import awaits_answer_to_opening
from inbox.models import Activity, Author, Contact, Conversation, Delivery, Kind, Message, Route
from inbox.notices import customer_language
from inbox.outbox import publishing
from inbox.ratings import reading, remarks, scale

# After this long nobody is asked about a conversation, and nothing is taken for their answer.
MEMORY = timedelta(days=7)
# Outside e-mail, a number by itself that comes later than this is about something else.
NUMBER_WITHIN = timedelta(days=1)
MESSAGES_READ = 20


def rate(conversation: Conversation, rating: int, comment: str) -> None:
    conversation.rating = rating
    conversation.rating_comment = conversation.organization.without_cards(comment)
    conversation.rated_at = timezone.now()
    state.add_activity(conversation, Activity.RATED, particulars={"rating": rating})
    record("conversation.rated", conversation, actor=SYSTEM, rating=rating)


def ask(conversation: Conversation) -> None:
    """For one that the team or silence has just resolved. The chat has a form instead."""
    if conversation.organization.ratings_on_channels and _is_worth_asking(conversation):
        with translation.override(customer_language(conversation)):
            request = _tell(conversation, scale.request(), Activity.RATING_ASKED)
        conversation.rating_asked_at = request.created_at


def follow_delivery(conversation: Conversation, notice: Message) -> None:
    """Whoever did not get the request was not asked, so their next number is no rating."""
    if notice.activity == Activity.RATING_ASKED and conversation.rating is None:
        requests = conversation.messages.filter(activity=Activity.RATING_ASKED).order_by("id")
        arrived = requests.exclude(delivery=Delivery.FAILED).values_list("created_at", flat=True)
        conversation.rating_asked_at = arrived.last()


def answer_in(
    conversation: Conversation, contact: Contact, text: str, sent_at: datetime, *, has_files: bool
) -> reading.Answer | None:
    """The rating that a new message gives, if it gives one. No query unless they were asked."""
    asked_at = conversation.rating_asked_at
    # Channels tell the time in whole seconds.
    if asked_at is None or not asked_at.replace(microsecond=0) <= sent_at <= asked_at + MEMORY:
        return None
    answer = reading.read(text, contact.name)
    if answer is None:
        return None
    if answer.is_unmistakable and not _may_answer_another_question(conversation, text):
        return replace(answer, is_only_a_rating=False) if has_files else answer
    if conversation.rating is not None and not conversation.resolved_at:
        return None
    is_in_time = conversation.is_mail or sent_at <= asked_at + NUMBER_WITHIN
    return answer if is_in_time and not has_files and not _has_moved_on(conversation) else None


def take_answer(conversation: Conversation, answer: reading.Answer) -> None:
    """As in the chat, the first one stands."""
    if conversation.rating is not None:
        return
    rate(conversation, answer.rating, answer.comment)
    is_idle = not (conversation.is_with_the_team or conversation.has_unanswered)
    if answer.is_only_a_rating and (conversation.resolved_at or is_idle):  # or it would interrupt
        with translation.override(customer_language(conversation)):
            _tell(conversation, scale.thanks(), Activity.RATING_THANKED)


def _tell(conversation: Conversation, text: str, activity: Activity) -> Message:
    return state.add_message(conversation, Author.SYSTEM, text, kind=Kind.NOTICE, activity=activity)


def _is_worth_asking(conversation: Conversation) -> bool:
    return (
        conversation.rating_asked_at is None
        and not conversation.is_team_only
        and timezone.now() - conversation.last_message_at <= MEMORY
        and not publishing.window_is_closed(conversation)
        and Route.objects.filter(conversation=conversation, account__removed_at=None).exists()
        and not conversation.contact.is_blocked_on(conversation.site_id)
        and not awaits_answer_to_opening(conversation)
        and _was_answered(conversation)
    )


def _was_answered(conversation: Conversation) -> bool:
    """They said more than hello, and a reply to that reached them or is on its way."""
    theirs = _spoken(conversation).filter(author=Author.CUSTOMER).order_by("id")[:MESSAGES_READ]
    question = next((each for each in theirs if not remarks.is_courtesy(each.words)), None)
    if question is None:
        return False
    replies = _spoken(conversation).filter(id__gt=question.pk).exclude(delivery=Delivery.FAILED)
    ours = replies.exclude(author=Author.CUSTOMER).order_by("-id")[:MESSAGES_READ]
    return any(each.is_an_answer for each in ours)


def _has_moved_on(conversation: Conversation) -> bool:
    """Since the request, the team has written, or the customer has said more than thanks."""
    since = _since_the_request(conversation).filter(~Q(author=Author.AI) | ~Q(choices=[]))
    return any(
        each.author != Author.CUSTOMER or not remarks.is_courtesy(each.words)
        for each in since.order_by("-id")[:MESSAGES_READ]
    )


def _may_answer_another_question(conversation: Conversation, text: str) -> bool:
    """A hotel may ask "how many stars?". A tapped row, which comes as stars, is always a rating."""
    if text.startswith(scale.STAR):
        return False
    last = _since_the_request(conversation).exclude(author=Author.CUSTOMER).order_by("id").last()
    return last is not None and "?" in last.text and _has_moved_on(conversation)


def _since_the_request(conversation: Conversation) -> QuerySet[Message]:
    return _spoken(conversation).filter(created_at__gt=conversation.rating_asked_at)


def _spoken(conversation: Conversation) -> QuerySet[Message]:
    return conversation.messages.filter(private=False, kind=Kind.TEXT, is_history=False)
