from django.apps import AppConfig


class ProjectConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        from config.admin import schedule  # noqa: F401 (registers its page)
        from config.celery import app

        # Every process sends tasks, so each needs the configured Celery app as its default.
        app.set_default()
