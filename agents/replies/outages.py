"""A model that keeps failing is not waited for: its conversations go straight to a person."""

from datetime import datetime
from http import HTTPStatus

from django.utils import translation
from django.utils.translation import gettext as _
from pydantic_ai import exceptions

from agents.replies.failures import quote_unanswered
from agents.work import Decision, Work
from inbox.actions import ai
from inbox.models import Conversation, HandoffReason, Priority
from retrieval.providers import ModelUnavailable, status_of, with_causes
from retrieval.search import searches_remotely
from tenants.models import Organization, Provider, ServiceKind
from tenants.outages.breaker import Breaker

# These can be the doing of one customer's message, which must not pause the model for all.
REFUSALS = (
    HTTPStatus.BAD_REQUEST,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    HTTPStatus.UNPROCESSABLE_ENTITY,
)


def may_ask_the_model(organization: Organization) -> bool:
    breaker = _breaker_of(organization)
    return breaker is None or breaker.allows_a_request()


def hand_off_untried(conversation: Conversation) -> None:
    with translation.override(conversation.organization.language):
        summary = _("The model keeps failing, so it was not asked. The customer wrote: “%(text)s”")
    summary %= {"text": quote_unanswered(conversation)}
    handoff = ai.Handoff(HandoffReason.AI_ERROR, summary, Priority.HIGH, was_alerted=True)
    ai.hand_off(conversation, handoff, run_id=None)


def note_result(work: Work, result: Decision | Exception | None, began_at: datetime) -> None:
    organization = work.audience.organization
    if (breaker := _breaker_of(organization)) is None:
        return
    if isinstance(result, Exception) and _is_the_providers(result, work):
        breaker.note_failure(_name_of(organization), began_at)
    elif work.model_version and (work.searches or organization.model_profile.uses_tokens):
        breaker.note_success()


def _breaker_of(organization: Organization) -> Breaker | None:
    if organization.model_profile.runs_in_process and not searches_remotely(organization):
        return None
    return Breaker(organization.pk, ServiceKind.MODEL, key="")


def _name_of(organization: Organization) -> str:
    is_local = organization.model_profile.runs_in_process
    return str(Provider.GEMINI.label) if is_local else organization.agent_model


def _is_the_providers(error: Exception, work: Work) -> bool:
    causes = list(with_causes(error))
    was_asking = bool(work.steps) and work.steps[-1]["kind"] == "model"
    if not (was_asking or searches_remotely(work.audience.organization)):
        return False
    if any(status_of(cause) in REFUSALS for cause in causes):
        return False
    kinds = (TimeoutError, exceptions.ModelAPIError, ModelUnavailable)
    return any(isinstance(cause, kinds) for cause in causes)
