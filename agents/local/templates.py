"""Everything the local model says to a customer in its own words, in the active language."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from agents.local.burst import Burst
from agents.local.intents import Intent
from agents.turns import Chat
from inbox.channels.adapter import ReplyStyle
from inbox.markup import as_plain_text
from inbox.notices import hello


def small_talk(chat: Chat, burst: Burst) -> str:
    """The reply to a burst that asks nothing."""
    if not any(text.strip() for text in chat.pending):
        return _(
            "I can only read text. Please type your question, or tell me if you would rather "
            "talk to a person."
        )
    if burst.handed_back or burst.has(Intent.IDENTITY):
        return _introduction(chat)
    if burst.has(Intent.THANKS):
        return _("You're welcome! If you need anything else, just write.")
    if burst.has(Intent.GOODBYE):
        return _("Goodbye! Write whenever you need us.")
    if burst.has(Intent.GREETING) or not any(turn.author == "ai" for turn in chat.turns):
        return f"{hello(chat.contact_name)} {_introduction(chat)}"
    if burst.has(Intent.LEAD_IN):
        return _("Of course. Tell me what you need and I'll look it up.")
    if chat.style == ReplyStyle.LETTER:
        return _("All right. If you have a question, just reply to this e-mail.")
    return _("All right. If you have a question, just write it here.")


def not_found(question: str) -> str:
    return _(
        "I found nothing in our help articles about “%(question)s”. You can put it another way, "
        "or ask to talk to a person."
    ) % {"question": question}


def choices(labels: Sequence[str]) -> str:
    """Channels with buttons rely on this form: an opening, the list, and a closing line."""
    listed = "\n".join(
        f"{number}. {as_plain_text(label)}" for number, label in enumerate(labels, 1)
    )
    if len(labels) == 1:
        opening = _("I'm not sure that I found it. Is this what you mean?")
    else:
        opening = _("I'm not sure that I found it. Is it one of these?")
    closing = _("Reply with its number, or say that none fits.")
    return f"{opening}\n\n{listed}\n\n{closing}"


def asking_for(parameter: dict[str, str]) -> str:
    what = (parameter["description"] or parameter["name"].replace("_", " ")).rstrip(". ")
    return _("I can help with that. Please send me this: %(what)s.") % {"what": what}


def confirming(description: str, values: Sequence[str]) -> str:
    action = description.rstrip(". ")
    given = f" ({as_plain_text(', '.join(values))})" if values else ""
    question = _("Just to be sure, do you want this done now? %(action)s. Reply “yes” to go ahead.")
    return question % {"action": action + given}


def credited(quote: str, title: str) -> str:
    """Say whose words they are: some channels show no citations."""
    if not title:
        return quote
    return _("From “%(title)s”:") % {"title": title} + f"\n\n{quote}"


def _introduction(chat: Chat) -> str:
    what = _(
        "I'm an automatic assistant that answers by quoting our help articles, and I can call "
        "a person if you prefer. How can I help?"
    )
    who = _("My name is %(name)s.") % {"name": as_plain_text(chat.agent_name)}
    return f"{who} {what}" if chat.agent_name else what
