from django.apps import AppConfig


class ProjectConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        # Every process sends tasks, so each needs the configured Celery app as its default.
        from config.celery import app

        app.set_default()
