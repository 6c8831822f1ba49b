"""What each kind of model can do. Code asks this, and never which model it has."""

from dataclasses import dataclass

LOCAL_MODEL = "local"


@dataclass(frozen=True)
class ModelProfile:
    # It writes its own words, which must be screened. Otherwise it quotes and fills in templates.
    writes_text: bool
    # It can tell by reading whether a passage answers. Otherwise it relies on search's scores.
    judges_passages: bool
    # Its tokens are counted, priced and held to the daily budget.
    uses_tokens: bool
    # It runs on the worker's own processor, so only a few runs fit at once.
    runs_in_process: bool


QUOTING = ModelProfile(
    writes_text=False, judges_passages=False, uses_tokens=False, runs_in_process=True
)
GENERATIVE = ModelProfile(
    writes_text=True, judges_passages=True, uses_tokens=True, runs_in_process=False
)


def profile_of(agent_model: str) -> ModelProfile:
    return QUOTING if agent_model == LOCAL_MODEL else GENERATIVE
