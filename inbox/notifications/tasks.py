from celery import shared_task

from inbox.notifications import actions, mailing
from inbox.notifications.push import sending, subscriptions
from tenants.access import organization_ids
from tenants.scope import tenant


@shared_task
def sweep() -> None:
    sending.send_due()
    mailing.send_due()


@shared_task
def prune() -> None:
    for organization_id in organization_ids():
        with tenant(organization_id):
            actions.prune()
            subscriptions.prune()
