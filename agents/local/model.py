"""The local policy as a model, so that it drives the same tool loop as the others."""

from dataclasses import asdict, replace

from django.utils import translation
from pydantic_ai.messages import ModelMessage, ModelResponse, ToolCallPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

from agents.local import policy
from agents.local.burst import read_burst
from agents.local.handoffs import escalation
from agents.local.picks import read_pick
from agents.local.requests.handling import handle, report
from agents.local.requests.reading import read_request, usable
from agents.local.steps import UseTool
from agents.work import Answer, Decision, Work, citations_of
from inbox.actions.ai import Handoff
from inbox.models import HandoffReason, Priority
from retrieval.encoders.local import local_reranker
from tenants.models.model_profile import LOCAL_MODEL

TOOLS = {
    policy.Search: "search_knowledge",
    policy.Respond: "reply",
    policy.Offer: "offer_choices",
    policy.Handoff: "handoff_to_human",
}
Conclusion = policy.Respond | policy.Offer | policy.Handoff


def local_model(work: Work) -> FunctionModel:
    def respond(messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
        with translation.override(work.audience.organization.language):
            step = _step_for_a_tool(work) or policy.next_step(
                work.chat, work.searches, work.audience.organization.agent_offer_choices
            )
        if isinstance(step, UseTool):
            return ModelResponse([ToolCallPart(step.name, step.arguments)])
        return ModelResponse([ToolCallPart(TOOLS[type(step)], asdict(step))])

    return FunctionModel(respond, model_name=LOCAL_MODEL)


def _step_for_a_tool(work: Work) -> policy.Step | UseTool | None:
    """None unless the customer asks for one, and has not also asked for a person."""
    chat, tools = work.chat, usable(work.toolbox.tools)
    if made := work.toolbox.untold:
        by_name = {tool.name: tool for tool in work.toolbox.tools}
        return report(chat, read_burst(chat), [(by_name.get(call.tool), call) for call in made])
    if not tools or read_pick(chat) or chat.has_unread_files:
        return None
    burst = read_burst(chat)
    request = None if escalation(chat, burst) else read_request(chat, burst, tools)
    if request is None:
        return None
    is_stranger = work.toolbox.is_stranger_to(request.tool)
    return handle(chat, burst, request, work.searches, work.calls, is_stranger)


def decision_of(work: Work, step: Conclusion) -> Decision:
    if isinstance(step, policy.Offer):
        return Answer(step.text, choices=step.choices)
    if isinstance(step, policy.Respond):
        cited = work.cite(list(step.sources))
        return Answer(step.text, cited, picked_document_id=step.picked_document_id)
    handoff = Handoff(HandoffReason(step.reason), step.summary, Priority(step.priority))
    if not step.policy:
        return handoff
    quoted = Answer(step.policy.text, work.cite(list(step.policy.sources)))
    return replace(handoff, policy=quoted.text, citations=citations_of(quoted))


def warm_up() -> None:
    policy.warm_up()
    local_reranker().logits("warm", ["up"])
