from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AgentsConfig(AppConfig):
    name = "agents"
    verbose_name = _("Agent")

    def ready(self) -> None:
        from agents.retention import loose_runs
        from inbox.actions.retention import loose_rows

        loose_rows.connect(loose_runs)
