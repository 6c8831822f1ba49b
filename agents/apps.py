from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AgentsConfig(AppConfig):
    name = "agents"
    verbose_name = _("Agent")

    def ready(self) -> None:
        from agents.retention import runs_without_conversation
        from inbox.privacy.retention import collect_expired_rows

        collect_expired_rows.connect(runs_without_conversation)
