"""Holds a generative model to the facts that it was given, and to what it promises."""

import asyncio
import json
from dataclasses import replace
from typing import Any

from django.utils import translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from pydantic_ai import AgentRunResult
from pydantic_ai.messages import ModelMessage, ModelRequest, UserPromptPart

from agents.llm.facts.check import invented_in
from agents.llm.known import known_texts
from agents.llm.promises import promises_a_person
from agents.llm.prompt import is_for_an_operator
from agents.llm.screening import for_customer
from agents.work import Answer, Decision, Work
from inbox.actions.ai import Handoff
from inbox.models import HandoffReason

QUOTE_LENGTH = 200
VALUE_LENGTH = 60
NOT_SENT = (
    "[Your reply was not sent. These are in no passage and in no message from a person: {values}. "
    "Search for them, or reply without them, or hand off with NO_ANSWER. Do not mention this.]"
)


def screened(work: Work, text: str) -> str:
    passages = [hit.text for hit in work.passages]
    instructions = work.audience.organization.agent_instructions
    return for_customer(text, [instructions, *passages, *work.results])


async def second_try(work: Work, result: AgentRunResult[Any]) -> list[ModelMessage] | None:
    """The exchange to go on with, if its reply is refused and a step is left for another."""
    organization = work.audience.organization
    calls = {call.tool_name for call in result.response.tool_calls}
    has_steps = result.usage.requests < organization.agent_max_steps
    if not organization.model_profile.writes_text or "handoff_to_human" in calls or not has_steps:
        return None
    is_plain = isinstance(result.output, str)
    text = screened(work, result.output if is_plain else result.output.text)
    if not (invented := await asyncio.to_thread(_refuse_inventions, work, text)):
        return None
    reason = NOT_SENT.format(values=json.dumps(invented, ensure_ascii=False))
    if is_plain:
        return [*result.all_messages(), ModelRequest([UserPromptPart(reason)])]
    return result.all_messages(output_tool_return_content=reason)


def vetted(work: Work, decision: Decision) -> Decision:
    organization = work.audience.organization
    if not organization.model_profile.writes_text:
        return decision
    with translation.override(organization.language):
        if isinstance(decision, Answer):
            return _vetted_answer(work, decision)
        return _vetted_handoff(work, decision)


def _vetted_answer(work: Work, answer: Answer) -> Decision:
    asked = Truncator(" ".join(work.chat.pending)).chars(QUOTE_LENGTH)
    if invented := _refuse_inventions(work, answer.text):
        summary = _(
            "The AI’s reply was not sent: no passage or message has %(values)s. "
            "The customer wrote: “%(text)s”"
        )
        summary %= {"values": _quoted(invented), "text": asked}
        return Handoff(HandoffReason.NO_ANSWER, summary)
    # An operator who sends a suggestion can keep its promise.
    if not is_for_an_operator(work) and promises_a_person(answer.text):
        work.steps.append({"kind": "promise"})
        summary = _("The AI’s reply promised a person. The customer wrote: “%(text)s”")
        return Handoff(HandoffReason.NEEDS_ACTION, summary % {"text": asked}, text=answer.text)
    return answer


def _vetted_handoff(work: Work, handoff: Handoff) -> Handoff:
    """There is no second try: the default notice does as well, and the operator is warned."""
    if _refuse_inventions(work, handoff.text):
        handoff = replace(handoff, text="")
    if invented := _invented(work, handoff.summary):
        caution = _("Check %(values)s: no passage or message has that.")
        caution %= {"values": _quoted(invented)}
        handoff = replace(handoff, summary=f"{handoff.summary} ({caution})")
    return handoff


def _refuse_inventions(work: Work, text: str) -> list[str]:
    if invented := _invented(work, text):
        work.steps.append({"kind": "refusal", "invented": invented})
    return invented


def _invented(work: Work, text: str) -> list[str]:
    values = invented_in(text, known_texts(work), work.audience.organization.language)
    return [value[:VALUE_LENGTH] for value in values]


def _quoted(values: list[str]) -> str:
    return ", ".join(f"“{value}”" for value in values)
