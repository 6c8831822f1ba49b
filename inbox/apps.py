from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class InboxConfig(AppConfig):
    name = "inbox"
    verbose_name = _("Inbox")

    def ready(self) -> None:
        from inbox.actions import express
        from inbox.actions.agent_mode import follow_settings
        from inbox.actions.retention import warn_of_shorter_periods
        from inbox.actions.triage import follow_member
        from tenants.actions import member_changed, settings_changed, settings_warnings

        post_migrate.connect(express.install, sender=self)
        settings_changed.connect(follow_settings)
        member_changed.connect(follow_member)
        settings_warnings.connect(warn_of_shorter_periods)
