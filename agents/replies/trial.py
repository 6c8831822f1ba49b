"""Running the agent outside any conversation."""

import time

import structlog
from django.utils.translation import gettext as _

from agents.models import Outcome, Run
from agents.replies import failures, loop
from agents.replies.commit import store
from agents.replies.limits import is_over_budget
from agents.tools.stand_ins import details_of
from agents.tools.toolbox import Toolbox, tools_of
from agents.transcripts import read_transcript
from agents.turns import Chat
from agents.work import Answer, Decision, Work
from audit.trail import current_request_id
from inbox.language import detect_language
from retrieval.search import Audience
from tenants.errors import Unavailable
from tenants.models import Site

log = structlog.get_logger(__name__)


class TrialFailed(Unavailable):
    def __init__(self, run: Run) -> None:
        super().__init__("ai_error", _("The model failed: %(error)s") % {"error": run.error})
        self.run = run


def try_transcript(
    site: Site,
    transcript: str,
    use_case: str,
    made_from: int | None = None,
    *,
    customer: str = "",
    makes_writes: bool = False,
) -> tuple[Decision, Run]:
    """As a customer of that site would be answered.

    `made_from` is the conversation that the words came from: the run is erased with it.
    `customer` is who tools are told that it is. They change nothing without `makes_writes`.
    """
    organization = site.organization
    turns = read_transcript(organization.without_cards(transcript))
    said = [turn.text for turn in turns if turn.author == "customer"]
    chat = Chat(turns, detect_language(said, organization.language))
    audience = Audience.of_agent(organization, site.pk)
    toolbox = Toolbox(tools_of(organization.pk, site.pk), details_of(customer))
    toolbox.can_sign_in, toolbox.makes_writes = True, makes_writes
    work = Work(chat, audience, use_case=use_case, conversation_id=made_from, toolbox=toolbox)
    return try_agent(work, quotes_provider=True)


def try_agent(work: Work, *, quotes_provider: bool = False) -> tuple[Decision, Run]:
    """With the same single retry, budget and stored run as a real reply.

    `quotes_provider` adds the provider's own words to a failure. They are for the team alone.
    """
    organization = work.audience.organization
    if is_over_budget(organization):
        raise Unavailable("budget", _("Today's token budget is used up."))
    run = Run.objects.create(
        organization=organization,
        made_from_id=work.conversation_id,
        model=organization.agent_model,
        request_id=current_request_id(),
    )
    while True:
        try:
            decision = _attempt(work, organization.agent_timeout_ms / 1000)
        except Exception as error:
            cause = failures.describe(error)
            log.warning("attempt_failed", attempt=run.attempt, cause=cause, exc_info=True)
            run.error = failures.explain(error) if quotes_provider else cause
            if run.attempt == failures.MAX_ATTEMPTS:
                store(run, work, Outcome.FAILED)
                run.refresh_from_db()
                raise TrialFailed(run) from error
            run.attempt += 1
            run.save(update_fields=["attempt"])
            time.sleep(failures.retry_delay(error).total_seconds())
        else:
            outcome = Outcome.REPLIED if isinstance(decision, Answer) else Outcome.HANDED_OFF
            store(run, work, outcome)
            run.refresh_from_db()
            return decision, run


def _attempt(work: Work, seconds: float) -> Decision:
    started = time.monotonic()
    work.calls.clear()  # a retry's model has read none of them
    if work.opening_context is None:
        loop.search_ahead(work, seconds)
    return loop.decide(work, seconds - (time.monotonic() - started))
