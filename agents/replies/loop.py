"""The tool loop, which every model runs in."""

import asyncio
import functools
import time
from typing import Annotated, get_args

import pydantic_ai
from django.utils import translation
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field
from pydantic_ai import Agent, RunContext, ToolOutput, UsageLimits
from pydantic_ai.exceptions import UsageLimitExceeded
from pydantic_ai.models import Model

from agents.llm import prompt, vetting
from agents.llm.arguments import HandoffPriority, PassageNumbers, Reason, Summary
from agents.llm.event_loop import wait_for
from agents.llm.metering import Metered
from agents.llm.passages import context_of
from agents.llm.providers import model_for
from agents.llm.screening import UnfitOutput, without_reasoning
from agents.llm.tools import toolsets_for
from agents.local import model as local
from agents.local.policy import opening_query
from agents.tools.results import NEED_A_PERSON
from agents.tools.wording import summary_of
from agents.work import Answer, Decision, NeedsAPerson, Work
from inbox.actions.ai import Handoff
from inbox.models import HandoffReason, Priority
from tenants.postgres.pool import release_connection

pydantic_ai.BANNER_ENABLED = False  # it would also look online for a newer version

MAX_SUMMARY_LENGTH = 2000
MAX_SEARCHES = 10


class Reply(BaseModel):
    """Sends the customer your answer, and ends your turn."""

    text: Annotated[str, Field(min_length=1)]
    sources: PassageNumbers = Field(
        default=[], description="Numbers of the passages used, best first."
    )


class HandoffToHuman(BaseModel):
    """Passes the conversation to a person, and ends your turn. The customer is told."""

    reason: Reason
    summary: Summary = Field(description="For the operator who takes over.")
    priority: HandoffPriority = "normal"


def search_knowledge(context: RunContext[Work], query: str) -> str:
    """Searches the organization's documents and returns the best 5 passages, numbered."""
    if len(context.deps.searches) >= MAX_SEARCHES:
        return "No more searches are allowed."
    first_number = len(context.deps.passages) + 1
    try:
        context.deps.search(query)
        return context_of(context.deps, first_number) or "No passage was found."
    finally:
        release_connection()


# Plain text is an output too, because some servers cannot be made to call a tool.
_agent: Agent[Work, Reply | HandoffToHuman | str] = Agent(
    name="balcao",
    deps_type=Work,
    output_type=[
        ToolOutput(Reply, name="reply"),
        ToolOutput(HandoffToHuman, name="handoff_to_human"),
        str,
    ],
    tools=[pydantic_ai.Tool(search_knowledge, sequential=True)],
    retries=0,  # the one retry is of the whole attempt
    end_strategy="early",
)


# The local model has one more way to end, and its words need no vetting.
_local_agent: Agent[Work, local.Conclusion] = Agent(
    name="balcao",
    deps_type=Work,
    output_type=[ToolOutput(step, name=local.TOOLS[step]) for step in get_args(local.Conclusion)],
    tools=[pydantic_ai.Tool(search_knowledge, sequential=True)],
    retries=0,
)


def search_ahead(work: Work, seconds: float) -> None:
    """Finds passages for the customer's words, so that an ordinary question takes one request."""

    def search() -> None:
        try:
            if query := opening_query(work.chat):
                work.opening_context = work.search(query)
        finally:
            release_connection()

    wait_for(asyncio.to_thread(search), seconds)


def decide(work: Work, seconds: float) -> Decision:
    """Raises if the model fails, says something unfit, or takes longer than `seconds`."""
    organization = work.audience.organization
    work.toolbox.deadline = time.monotonic() + seconds
    try:
        for call in work.toolbox.untold:
            if call.result.status in NEED_A_PERSON:
                raise NeedsAPerson(call)
        if not organization.model_profile.writes_text:
            return wait_for(_ask_the_local_model(work), seconds)
        output, words = wait_for(_converse(work, model_for(work)), seconds)
    except NeedsAPerson as stop:
        with translation.override(organization.language):
            return Handoff(HandoffReason.NEEDS_ACTION, summary_of(stop.call))
    except UsageLimitExceeded:
        with translation.override(organization.language):
            summary = _("The AI used its %(steps)d steps without reaching an answer.")
        return Handoff(HandoffReason.LIMIT, summary % {"steps": organization.agent_max_steps})
    if isinstance(output, HandoffToHuman):
        return vetting.vetted(work, _handoff(work, output, words))
    reply = Reply(text=output) if isinstance(output, str) else output
    return vetting.vetted(work, Answer(_screened(work, reply.text), work.cite(reply.sources)))


async def _ask_the_local_model(work: Work) -> Decision:
    limits = UsageLimits(request_limit=work.audience.organization.agent_max_steps)
    model = Metered(model_for(work), work)
    result = await _local_agent.run(
        "Answer.", model=model, deps=work, usage_limits=limits, toolsets=toolsets_for(work)
    )
    return local.decision_of(work, result.output)


async def _converse(work: Work, model: Model) -> tuple[Reply | HandoffToHuman | str, str]:
    organization = work.audience.organization
    ask = functools.partial(
        _agent.run,
        instructions=prompt.instructions_for(
            organization, work.chat.style, has_tools=bool(work.toolbox.tools)
        ),
        toolsets=toolsets_for(work),
        model=Metered(model, work),
        deps=work,
        usage_limits=UsageLimits(request_limit=organization.agent_max_steps),
    )
    result = await ask(message_history=prompt.messages_for(work))
    if corrected := await vetting.second_try(work, result):
        result = await ask(message_history=corrected, usage=result.usage)
    output, words = result.output, result.response.text or ""
    # Told both to reply and to hand off, we hand off: the reply may promise a person.
    calls = {call.tool_name: call.args_as_dict for call in result.response.tool_calls}
    if "handoff_to_human" in calls and "reply" in calls:
        output = HandoffToHuman.model_validate(calls["handoff_to_human"]())
        text = calls["reply"]().get("text")
        words = text if isinstance(text, str) else words
    # A reply sent along with a search is a placeholder, such as "One moment".
    if "search_knowledge" in calls and isinstance(output, Reply) and not output.sources:
        raise UnfitOutput("it replied while it was still searching")
    # The loop skips a call that comes with the reply, which may then claim that it was made.
    if isinstance(output, Reply) and any(tool.name in calls for tool in work.toolbox.tools):
        raise UnfitOutput("it replied before its tool had answered")
    return output, words


def _handoff(work: Work, output: HandoffToHuman, words: str) -> Handoff:
    try:
        notice = "" if work.audience.organization.handoff_notice else _screened(work, words)
    except UnfitOutput:
        notice = ""
    summary = without_reasoning(output.summary)[:MAX_SUMMARY_LENGTH]
    return Handoff(HandoffReason(output.reason), summary, Priority(output.priority), notice)


def _screened(work: Work, text: str) -> str:
    text = vetting.screened(work, text)
    # Dropping a link may leave only punctuation. An emoji counts as a word.
    if not any(character.isalnum() or character > "\u2000" for character in text):
        raise UnfitOutput("the reply was empty")
    return text
