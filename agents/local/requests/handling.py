"""The local model's steps for a request: ask for what is missing, call, and word the result."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from django.utils import translation
from django.utils.translation import gettext as _

from agents.local import handoffs, templates
from agents.local.answers import best_answer, compose, was_just_said
from agents.local.burst import Burst
from agents.local.intents import COURTESIES, Intent
from agents.local.requests.plainness import says_only
from agents.local.requests.request import MOST_TIMES_ASKED, Request
from agents.local.steps import Handoff, Respond, Search, UseTool
from agents.models import CallStatus, Tool
from agents.tools import wording
from agents.tools.arguments import names_no_other_number
from agents.tools.results import Call
from agents.turns import Chat, Found


def handle(
    chat: Chat,
    burst: Burst,
    request: Request,
    searches: Sequence[Found],
    calls: Sequence[Call],
    is_stranger: bool,
) -> Search | UseTool | Respond | Handoff:
    """`is_stranger` if the tool needs to know who the customer is, and nobody does."""
    if request.rest and len(searches) < 2:  # the first search was for the whole burst
        return Search(request.rest)
    wanted = [{}] if is_stranger else _calls_for(request)
    if len(calls) < len(wanted):
        return UseTool(request.tool.name, wanted[len(calls)])
    outcome = _outcome(chat, burst, request, calls)
    if not request.rest or isinstance(outcome, Handoff):
        return outcome
    answer = best_answer(chat, burst, searches[-1], request.rest)
    more = compose(chat, [answer] if answer else [], [] if answer else [request.rest])
    return replace(more, text=f"{outcome.text}\n\n{more.text}")


def report(chat: Chat, burst: Burst, made: Sequence[tuple[Tool | None, Call]]) -> Respond | Handoff:
    """An attempt made these writes, and the customer wrote again before it could say so."""
    with translation.override(chat.language):
        said = Respond("\n\n".join(wording.reply_about(tool, call) for tool, call in made))
    examples = [example for tool, _call in made if tool for example in tool.examples]
    asked = " ".join(each.text for each in burst.remarks if each.intent not in COURTESIES)
    values = [str(value) for _tool, call in made for value in call.arguments.values()]
    if says_only(asked, examples, values) and names_no_other_number(asked, values):
        return said
    summary = _("The AI ran %(calls)s, and the customer wrote more meanwhile: “%(words)s”.")
    quoted = {"calls": "; ".join(call.summary for _tool, call in made)}
    quoted["words"] = handoffs.brief(chat.pending[-1])
    return Handoff("NEEDS_ACTION", summary % quoted, "normal", said)


def _question_for(request: Request) -> str:
    if request.missing:
        return templates.asking_for(request.missing[0])
    return templates.confirming(request.tool.description, request.all_values)


def _calls_for(request: Request) -> list[dict[str, str]]:
    choices = (
        [] if request.missing or request.needs_confirming else product(*request.values.values())
    )
    return [dict(zip(request.values, each, strict=True)) for each in choices]


def _outcome(
    chat: Chat, burst: Burst, request: Request, calls: Sequence[Call]
) -> Respond | Handoff:
    is_refused = any(call.result.status == CallStatus.REFUSED for call in calls)
    if is_refused or (request.missing and request.times_asked >= MOST_TIMES_ASKED):
        summary = _("The customer asks for %(tool)s, but did not give what it needs: “%(words)s”.")
        quoted = {"tool": request.tool.name, "words": handoffs.brief(" ".join(chat.pending))}
        return Handoff("NEEDS_ACTION", summary % quoted, "normal")
    with translation.override(chat.language):
        replies = [wording.reply_about(request.tool, call) for call in calls]
        text = "\n\n".join(replies) if calls else _question_for(request)
    for call, reply in zip(calls, replies, strict=True):
        # Telling a stranger the same again would get them nowhere.
        is_stuck = call.result.status == CallStatus.NOT_VERIFIED and was_just_said(chat, reply)
        if is_stuck or not reply:
            return Handoff("NEEDS_ACTION", wording.summary_of(call), "normal")
    if was_just_said(chat, text) and (burst.reports_incident or burst.has(Intent.NOT_HELPED)):
        return handoffs.incident(burst, None)
    return Respond(text)
