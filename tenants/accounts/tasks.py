from celery import Task, shared_task

from tenants.accounts import recovery
from tenants.lib.mail import Outcome

RETRIES, RETRY_SECONDS = 3, 30


@shared_task(bind=True, max_retries=RETRIES)
def mail_reset_links(task: "Task[..., None]", login_ids: list[int]) -> None:
    """No sweep finds a lost one: whoever waits for it asks again."""
    if recovery.mail_links(login_ids) == Outcome.NOT_YET and task.request.retries < RETRIES:
        raise task.retry(countdown=RETRY_SECONDS)
