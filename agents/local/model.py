"""The local policy as a model, so that it drives the same tool loop as the others."""

from dataclasses import asdict, replace

from django.utils import translation
from pydantic_ai.messages import ModelMessage, ModelResponse, ToolCallPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

from agents.local import policy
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
        organization = work.audience.organization
        with translation.override(organization.language):
            step = policy.next_step(work.chat, work.searches, organization.agent_offer_choices)
        return ModelResponse([ToolCallPart(TOOLS[type(step)], asdict(step))])

    return FunctionModel(respond, model_name=LOCAL_MODEL)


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
