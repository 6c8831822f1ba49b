from django.db import transaction
from django.db.models import QuerySet

from agents.models import Case
from agents.wakeups import wake_case_runner
from audit.trail import record
from tenants.models import Grant


@transaction.atomic
def save_case(grant: Grant, case: Case) -> None:
    case.organization_id = grant.organization_id
    case.expects_citation = case.expects_document_id is not None
    case.save()
    record("case.saved", case, actor=grant.actor)


@transaction.atomic
def delete_case(grant: Grant, case: Case) -> None:
    record("case.deleted", case, actor=grant.actor)
    case.delete()


@transaction.atomic
def queue_cases(grant: Grant, cases: QuerySet[Case]) -> None:
    count = cases.update(is_queued=True)
    record("cases.queued", grant.organization, actor=grant.actor, count=count)
    wake_case_runner(grant.organization_id)
