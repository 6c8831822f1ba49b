from celery import shared_task

from inbox.routing import assignment, sweeps


@shared_task
def route(organization_id: int) -> None:
    assignment.route(organization_id)


@shared_task
def sweep() -> None:
    sweeps.route_queues()
    sweeps.check_deadlines()


@shared_task
def check_assignees() -> None:
    sweeps.return_what_is_out_of_reach()
