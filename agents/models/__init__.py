from agents.models.case import Case
from agents.models.gap import Gap, GapState, Question
from agents.models.run import Outcome, Run

__all__ = ["Case", "Gap", "GapState", "Outcome", "Question", "Run"]
