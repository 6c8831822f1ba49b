from django.apps import AppConfig


class ProjectConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        from agents.tools.over_http import BUILT_IN_HOSTS
        from config.admin import schedule  # noqa: F401 (registers its page)
        from config.celery import app
        from config.ops.backups.erasures import noting
        from config.ops.demo import orders
        from inbox.privacy.actions import person_erased
        from inbox.signals import ask_if_erased

        # Every process sends tasks, so each needs the configured Celery app as its default.
        app.set_default()
        BUILT_IN_HOSTS[orders.HOST] = orders.answer
        person_erased.connect(noting.note_erasure)
        ask_if_erased.connect(noting.was_erased)
