from celery import shared_task
from django.utils import timezone

from agents.models import Case
from inbox.actions.state import REPLY_TASK
from tenants.hints import enqueue
from tenants.postgres.functions import across_tenants
from tenants.scope import tenant


@shared_task
def reply(organization_id: int, conversation_id: int) -> None:
    """Only a hint: the claim reads the database, and leaves if the due time has moved."""
    # Imported here, so that only reply workers pay for the model libraries.
    from agents.attempt import attempt_reply

    with tenant(organization_id):
        attempt_reply(conversation_id)


@shared_task
def sweep_replies() -> None:
    """Finds the conversations whose hint was lost, or whose worker died."""
    for organization_id, conversation_id in across_tenants("overdue_replies", timezone.now()):
        enqueue(REPLY_TASK, organization_id, conversation_id)


@shared_task
def run_queued_cases(organization_id: int) -> None:
    """One after another, so that tests never take more than one thread from customers."""
    from agents.cases import run_case

    with tenant(organization_id):
        while case := Case.objects.filter(organization_id=organization_id, is_queued=True).first():
            run_case(case)
