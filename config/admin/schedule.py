"""Beat's page of tasks. A name is the task's key, so it is translated only as it is listed."""

from django.contrib import admin
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_celery_beat.admin import PeriodicTaskAdmin
from django_celery_beat.models import PeriodicTask

admin.site.unregister(PeriodicTask)


@admin.register(PeriodicTask)
class ScheduledTaskAdmin(PeriodicTaskAdmin):
    list_display = ("translated_name", "enabled", "when", "start_time", "last_run_at", "one_off")

    @admin.display(description=_("Name"), ordering="name")
    def translated_name(self, task: PeriodicTask) -> str:
        return gettext(task.name)

    @admin.display(description=_("Schedule"))
    def when(self, task: PeriodicTask) -> str:
        return str(task.scheduler)
