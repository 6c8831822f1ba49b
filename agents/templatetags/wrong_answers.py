from django import template

from agents.models import Question
from inbox.models import Conversation, Message

register = template.Library()


@register.filter
def is_marked_wrong_in(message: Message, conversation: Conversation) -> bool:
    """One query for the whole thread, kept on the conversation that is being shown."""
    kept = vars(conversation)
    if "wrong_answer_ids" not in kept:
        marked = Question.objects.filter(conversation=conversation, was_answered_wrongly=True)
        kept["wrong_answer_ids"] = set(marked.values_list("message", flat=True))
    return message.pk in kept["wrong_answer_ids"]
