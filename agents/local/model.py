"""The local policy as a model, so that it drives the same tool loop as the others."""

from dataclasses import asdict

from django.utils import translation
from pydantic_ai.messages import ModelMessage, ModelResponse, ToolCallPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

from agents.local import policy
from agents.work import Work
from retrieval.encoders.local import local_reranker
from tenants.models.model_profile import LOCAL_MODEL

TOOLS = {
    policy.Search: "search_knowledge",
    policy.Respond: "reply",
    policy.Handoff: "handoff_to_human",
}


def local_model(work: Work) -> FunctionModel:
    def respond(messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
        with translation.override(work.audience.organization.language):
            step = policy.next_step(work.chat, work.searches)
        return ModelResponse([ToolCallPart(TOOLS[type(step)], asdict(step))])

    return FunctionModel(respond, model_name=LOCAL_MODEL)


def warm_up() -> None:
    policy.warm_up()
    local_reranker().logits("warm", ["up"])
