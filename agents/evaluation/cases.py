"""Running a test case against the agent as it is configured now."""

from datetime import timedelta

from django.db import DatabaseError, transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agents.evaluation.repeats import repeats_rejected
from agents.learning.checking import conclude, lock_gaps, repeats_wrong_answer
from agents.models import CallStatus, Case, Run
from agents.replies.failures import MAX_ATTEMPTS
from agents.replies.trial import TrialFailed, try_transcript
from agents.work import Answer, Decision
from audit.trail import SYSTEM, record
from tenants.errors import Unavailable
from tenants.postgres.locks import lock

LEASE_MARGIN = timedelta(seconds=30)
STOPPED = (CallStatus.REFUSED, CallStatus.NOT_VERIFIED, CallStatus.FAILED)


@transaction.atomic
def claim_queued_case(organization_id: int) -> Case | None:
    """None also while another worker is running one of the organization's cases."""
    lock(f"cases:{organization_id}")
    queued = Case.objects.filter(organization_id=organization_id, is_queued=True)
    case = queued.select_related("organization").order_by("id").first()
    if case is None or queued.filter(leased_until__gte=timezone.now()).exists():
        return None
    attempts = MAX_ATTEMPTS * timedelta(milliseconds=case.organization.agent_timeout_ms)
    queued.filter(id=case.pk).update(leased_until=timezone.now() + attempts + LEASE_MARGIN)
    return case


def run_case(case: Case) -> None:
    started_at, row = timezone.now(), Case.objects.filter(id=case.pk)
    try:
        decision, run, fault = _try(case)
    except (DatabaseError, Run.DoesNotExist):
        if row.exists():
            raise
        return  # its conversation was erased while it ran
    result = {"passed": not fault, "passed_before": case.passed, "verdict": fault, "last_run": run}
    for name, value in result.items():
        setattr(case, name, value)
    with transaction.atomic():
        lock_gaps(case.organization_id)
        # An update, since the case may have been edited or deleted while it ran.
        row.update(is_queued=False, leased_until=None, **result)
        record("case.run", case, actor=SYSTEM, passed=case.passed)
        conclude(case, decision, started_at)


def _try(case: Case) -> tuple[Decision | None, Run | None, str]:
    with translation.override(case.organization.language):
        try:
            decision, run = try_transcript(
                case.site,
                case.transcript,
                "evaluation",
                made_from=case.conversation_id,
                customer=case.customer,
                makes_writes=case.makes_writes,
            )
        except TrialFailed as error:
            return None, error.run, error.message
        except Unavailable as error:
            return None, None, error.message
        return decision, run, _missed_tool(case, run) or _fault(case, decision)


def _missed_tool(case: Case, run: Run) -> str:
    called = {step.get("tool") for step in run.steps if step.get("status") not in STOPPED}
    if case.expects_tool and case.expects_tool not in called:
        return _("It did not call %(tool)s.") % {"tool": case.expects_tool}
    return ""


def _fault(case: Case, decision: Decision) -> str:
    expects_answer = case.expects_citation or bool(case.expects_text)
    if not isinstance(decision, Answer):
        if repeats_rejected(case, Answer(decision.policy)):
            return repeats_wrong_answer()
        handed_off = _("It handed off: %(reason)s") % {"reason": decision.reason.label}
        return handed_off if expects_answer or case.expects_choices else ""
    if repeats_rejected(case, decision):
        return repeats_wrong_answer()
    if decision.choices:
        labels = "; ".join(choice.label for choice in decision.choices)
        answered = _("It offered choices: %(labels)s") % {"labels": labels}
        is_unexpected = expects_answer and not case.expects_choices
    else:
        answered = _("It answered: “%(text)s”") % {"text": _plain(decision.text)[:300]}
        is_unexpected = case.expects_choices
    if case.expects_handoff or is_unexpected:
        return answered
    cited = {each.document_id for each in decision.choices or decision.cited}
    if case.expects_citation and case.expects_document_id not in cited:
        return _("The expected document was not cited.") + f" {answered}"
    if _plain(case.expects_text).casefold() not in _plain(decision.text).casefold():
        return _("The expected text is missing.") + f" {answered}"
    return ""


def _plain(text: str) -> str:
    return " ".join(text.split())
