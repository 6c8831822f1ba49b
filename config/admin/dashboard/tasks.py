from celery import shared_task

from config.admin.dashboard.summing import sum_up
from tenants.access import each_organization
from tenants.scope import tenant


@shared_task
def sum_up_days() -> None:
    for organization in each_organization():
        with tenant(organization.pk):
            sum_up(organization)
