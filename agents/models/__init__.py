from agents.models.case import Case
from agents.models.gap import Gap, GapState, Question
from agents.models.run import Outcome, Run, RunQuerySet
from agents.models.tool import CallStatus, Method, Tool, ToolCall, ToolServer

__all__ = [
    "CallStatus",
    "Case",
    "Gap",
    "GapState",
    "Method",
    "Outcome",
    "Question",
    "Run",
    "RunQuerySet",
    "Tool",
    "ToolCall",
    "ToolServer",
]
