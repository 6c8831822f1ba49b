from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class RetrievalConfig(AppConfig):
    name = "retrieval"
    verbose_name = _("Knowledge")

    def ready(self) -> None:
        from retrieval.file_search.copies import follow_settings
        from tenants.actions import settings_changed

        settings_changed.connect(follow_settings)
