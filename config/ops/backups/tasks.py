import threading

from celery import shared_task

from config.ops.backups import schedule


@shared_task
def keep_schedule() -> None:
    """On a thread of its own, so that a long backup holds up neither other tasks nor a stop."""
    if schedule.is_kept_here():
        threading.Thread(target=schedule.keep, name="backup", daemon=True).start()
