from django.utils import translation
from django_celery_beat.models import IntervalSchedule, PeriodicTask

from config.admin.beat_strings import TASK_NAMES
from config.celery import app


def test_every_scheduled_task_has_its_name_in_the_catalog():
    assert sorted(TASK_NAMES) == sorted(app.conf.beat_schedule)


def test_tasks_are_listed_in_the_superusers_language(acme):
    acme.admin.is_superuser = True
    acme.admin.save()
    interval = IntervalSchedule.objects.create(every=1, period="days")
    # A stack that other tests share may have stored it already.
    PeriodicTask.objects.get_or_create(name=TASK_NAMES[0], defaults={"interval": interval})
    page = acme.browser().get("/admin/django_celery_beat/periodictask/").text
    interval.delete()
    with translation.override("pt-br"):
        assert f">{translation.gettext(TASK_NAMES[0])}</a>" in page
    assert "Scheduler" not in page and "Agenda" in page
