"""Running a test case against the agent as it is configured now."""

from django.utils import translation
from django.utils.translation import gettext as _

from agents.models import Case
from agents.trial import try_transcript
from agents.work import Answer, Decision
from audit.trail import SYSTEM, record
from tenants.errors import Unavailable


def run_case(case: Case) -> None:
    with translation.override(case.organization.language):
        try:
            decision, run = try_transcript(case.site, case.transcript, "evaluation")
            fault = _fault(case, decision)
        except Unavailable as error:
            run, fault = None, error.message
    result = {"passed": not fault, "passed_before": case.passed, "verdict": fault, "last_run": run}
    for name, value in result.items():
        setattr(case, name, value)
    # An update, since the case may have been edited or deleted while it ran.
    Case.objects.filter(id=case.pk).update(is_queued=False, **result)
    record("case.run", case, actor=SYSTEM, passed=case.passed)


def _fault(case: Case, decision: Decision) -> str:
    if not isinstance(decision, Answer):
        handed_off = _("It handed off: %(reason)s") % {"reason": decision.reason.label}
        return "" if case.expects_handoff else handed_off
    answered = _("It answered: “%(text)s”") % {"text": _plain(decision.text)[:300]}
    if case.expects_handoff:
        return answered
    cited = {hit.document_id for hit in decision.cited}
    if case.expects_citation and case.expects_document_id not in cited:
        return _("The expected document was not cited.") + f" {answered}"
    if _plain(case.expects_text).casefold() not in _plain(decision.text).casefold():
        return _("The expected text is missing.") + f" {answered}"
    return ""


def _plain(text: str) -> str:
    return " ".join(text.split())
