"""Handoffs, with summaries for operators in the active language."""

from collections.abc import Sequence

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from agents.local.burst import Burst, last_question
from agents.local.intents import ESCALATING, Intent
from agents.local.steps import Handoff, Respond
from agents.turns import Chat, Found

MAX_QUOTE_CHARACTERS = 200


def escalation(chat: Chat, burst: Burst) -> Handoff | None:
    """The handoff that no passage could make unnecessary, if there is one."""
    angry = burst.has(Intent.ANGER)
    if not (burst.wants_person or angry):
        return None
    words = next(remark.text for remark in burst.remarks if remark.intent in ESCALATING)
    quoted = {"words": brief(words)}
    subject = _subject(chat, burst, words)
    if burst.wants_person:
        summary = _("The customer asked for a person: “%(words)s”.") % quoted
        return Handoff("CUSTOMER_REQUEST", summary + subject, "high" if angry else "normal")
    summary = _("The customer is upset: “%(words)s”.") % quoted
    return Handoff("FRUSTRATION", summary + subject, "high")


def not_helped(chat: Chat) -> Handoff:
    words = " ".join(chat.pending)
    summary = _("The last answer did not help: “%(words)s”.") % {"words": brief(words)}
    return Handoff("NO_ANSWER", summary + _earlier_message(chat), "normal")


def unanswered(burst: Burst, searches: Sequence[Found]) -> Handoff:
    quoted = {"words": brief(f"{burst.antecedent} {burst.question}")}
    if burst.has(Intent.ACTION):
        summary = _("The customer wants something that only the team can do: “%(words)s”.") % quoted
        return Handoff("NEEDS_ACTION", summary, "normal")
    summary = _("No help article answers the customer's question: “%(words)s”.") % quoted
    titles = [
        source.title
        for found in searches
        for source in found.sources
        if source.title and source.is_public
    ]
    if titles:
        summary += " " + _("Closest article: “%(title)s”.") % {"title": brief(titles[0])}
    return Handoff("NO_ANSWER", summary, "normal")


def incident(burst: Burst, policy: Respond | None) -> Handoff:
    summary = _("The customer reports a problem with an order: “%(words)s”.")
    return Handoff("NEEDS_ACTION", summary % {"words": brief(burst.question)}, "normal", policy)


def unread_files(burst: Burst, policy: Respond | None) -> Handoff:
    summary = _("The customer sent files, which the AI cannot read, and wrote: “%(words)s”.")
    return Handoff("NEEDS_ACTION", summary % {"words": brief(burst.question)}, "normal", policy)


def none_fits(burst: Burst, searches: Sequence[Found], also: str) -> Handoff:
    parts = [unanswered(burst, searches).summary, _("The customer said that no choice fits.")]
    if also:
        parts.append(_("They also wrote: “%(words)s”.") % {"words": brief(also)})
    return Handoff("NO_ANSWER", " ".join(parts), "normal")


def brief(text: str) -> str:
    words = " ".join(text[: 2 * MAX_QUOTE_CHARACTERS].split())
    return Truncator(words.rstrip(",;")).chars(MAX_QUOTE_CHARACTERS, truncate="…")


def _subject(chat: Chat, burst: Burst, already_quoted: str) -> str:
    if burst.question and burst.question not in already_quoted:
        return " " + _("They also wrote: “%(words)s”.") % {"words": brief(burst.question)}
    return _earlier_message(chat)


def _earlier_message(chat: Chat) -> str:
    earlier = [t.text for t in chat.turns if t.author == "customer" and not t.pending and t.text]
    if not earlier:
        return ""
    words = last_question(chat) or earlier[-1]
    return " " + _("Earlier they wrote: “%(words)s”.") % {"words": brief(words)}
