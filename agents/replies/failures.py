"""A failed attempt is repeated once. A second failure calls a person."""

import json
import re
from datetime import timedelta

import structlog
from django.utils import translation
from django.utils.translation import gettext as _
from pydantic import ValidationError
from pydantic_ai import exceptions

from agents.llm.screening import UnfitOutput
from inbox.actions import ai
from inbox.models import Conversation, HandoffReason, Priority
from inbox.models.attachment import words_of_message
from retrieval.providers import body_of, cause_of, delay_asked, with_causes
from tenants.errors import Refused
from tenants.lib.text import storable
from tenants.models.provider_key import keys_to_hide

log = structlog.get_logger(__name__)

MAX_ATTEMPTS = 2
RETRY_DELAY_SECONDS = 0.5
LONGEST_RETRY_DELAY_SECONDS = 10
QUOTE_LENGTH = 200
BEFORE_QUOTE = " — “"
# Providers echo keys half masked.
PART_OF_A_KEY = re.compile(r"\b(?:sk-|AIza)\S+|(?<!\S)\S*?\*{3}\S*")
# A class name from a library would tell an operator nothing.
PLAIN_CAUSES = {
    TimeoutError: "timeout: no answer within agent_timeout_ms",
    exceptions.ModelConnectionError: "the connection to the provider failed",
    exceptions.ToolRetriesExceeded: "the model's tool call was not valid",
    exceptions.OutputRetriesExceeded: "the model's tool call was not valid",
    ValidationError: "the reply was not valid",
    json.JSONDecodeError: "the reply was not valid JSON",
}


def note_failure(conversation: Conversation, error: str, run_id: int | None) -> bool:
    """For a locked conversation. Returns whether another attempt may be made."""
    conversation.failures += 1
    if conversation.failures < MAX_ATTEMPTS:
        return True
    cause = error.partition(BEFORE_QUOTE)[0]
    log.error("ai_error_handoff", conversation_id=conversation.pk, run_id=run_id, cause=cause)
    with translation.override(conversation.organization.language):
        summary = _("Both attempts failed. Last error: %(error)s. The customer wrote: “%(text)s”")
    summary %= {"error": error.rstrip("."), "text": quote_unanswered(conversation)}
    handoff = ai.Handoff(HandoffReason.AI_ERROR, summary, Priority.HIGH)
    ai.hand_off(conversation, handoff, run_id=run_id)
    return False


def quote_unanswered(conversation: Conversation) -> str:
    words = conversation.unanswered().values_list(words_of_message(), flat=True)[:5]
    return " ".join(words)[:QUOTE_LENGTH]


def describe(error: Exception) -> str:
    """Fit for a log: a provider's own text may echo the key or the customer."""
    if isinstance(error, UnfitOutput | Refused):
        return str(error)
    if not isinstance(error, exceptions.ModelHTTPError):
        for kind, cause in PLAIN_CAUSES.items():
            if isinstance(error, kind) or isinstance(error.__cause__, kind):
                return cause
    status = re.search(r"['\"](?:status|code)['\"]: ['\"]([A-Z_]{4,30})['\"]", str(body_of(error)))
    return f"{cause_of(error)} {status[1]}" if status else cause_of(error)


def explain(error: Exception, *other_keys: str) -> str:
    """For operators, who also need the provider's reason. It is erased with the conversation."""
    said = next(filter(None, map(_message_in, with_causes(error))), "")
    if not said:
        return describe(error)
    for key in (*other_keys, *keys_to_hide()):
        said = said.replace(key, "[key]")
    said = PART_OF_A_KEY.sub("[key]", storable(said[:2000]))
    return f"{describe(error)}{BEFORE_QUOTE}{' '.join(said.split())[:QUOTE_LENGTH]}”"


def retry_delay(error: Exception) -> timedelta:
    """As long as the provider asks, within reason."""
    asked = delay_asked(error) or RETRY_DELAY_SECONDS
    return timedelta(seconds=min(asked, LONGEST_RETRY_DELAY_SECONDS))


def _message_in(error: BaseException) -> str:
    said = body_of(error)
    # Another error's plain body may be the model's own output, and no reason.
    if isinstance(said, str) and not isinstance(error, exceptions.ModelHTTPError):
        return ""
    if isinstance(said, list) and said:
        said = said[0]
    while isinstance(said, dict):
        said = said.get("message") or said.get("error") or said.get("detail")
    return said if isinstance(said, str) else ""
