from agents.models.case import Case
from agents.models.gap import Gap, GapState, Question
from agents.models.run import Outcome, Run, RunQuerySet

__all__ = ["Case", "Gap", "GapState", "Outcome", "Question", "Run", "RunQuerySet"]
