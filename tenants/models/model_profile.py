"""What each kind of model can do. Code asks this, and never which model it has."""

import re
from dataclasses import dataclass, replace

LOCAL_MODEL = "local"
PICTURES = frozenset({"image/jpeg", "image/png", "image/webp"})
PICTURES_AND_PDF = PICTURES | {"application/pdf"}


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
    # The types of file that it can look at.
    sees: frozenset[str] = frozenset()
    # It takes a recording in an ordinary request.
    hears: bool = False
    # Its server may have OpenAI's route for transcriptions.
    has_transcription_route: bool = False


QUOTING = ModelProfile(
    writes_text=False, judges_passages=False, uses_tokens=False, runs_in_process=True
)
GENERATIVE = ModelProfile(
    writes_text=True, judges_passages=True, uses_tokens=True, runs_in_process=False
)
# Known by name, since a server may drop a picture without a word and let its model make one up.
_FAMILIES = {
    r"gemini:(models/)?gemini-": replace(GENERATIVE, sees=PICTURES_AND_PDF, hears=True),
    r"openai:gpt-(4o|4\.1|[5-9])": replace(GENERATIVE, sees=PICTURES_AND_PDF),
    r".*gemma-?[3-9](?!.*\b(1b|270m))": replace(GENERATIVE, sees=PICTURES),
    r".*(llava|pixtral|vision|vl\b|gemini-|claude-|/gpt-[5-9])": replace(GENERATIVE, sees=PICTURES),
}


def profile_of(agent_model: str) -> ModelProfile:
    if agent_model == LOCAL_MODEL:
        return QUOTING
    known = (each for names, each in _FAMILIES.items() if re.match(names, agent_model, re.I))
    is_openai = agent_model.startswith("openai:")
    return replace(next(known, GENERATIVE), has_transcription_route=is_openai)
