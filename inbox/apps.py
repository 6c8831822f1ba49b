from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class InboxConfig(AppConfig):
    name = "inbox"
    verbose_name = _("Inbox")

    def ready(self) -> None:
        from inbox.actions.agent_mode import follow_settings
        from inbox.actions.triage import follow_member
        from inbox.channels.deliveries import ChannelDestination
        from inbox.notifications import receivers as notifications
        from inbox.outbox import destinations
        from inbox.privacy.retention import warn_of_shorter_periods
        from inbox.routing import receivers as routing
        from inbox.webhooks.delivery import WebhookDestination
        from tenants.actions import member_changed, settings_changed, settings_warnings

        destinations.register(to_webhooks=WebhookDestination(), to_customers=ChannelDestination())
        settings_changed.connect(follow_settings)
        member_changed.connect(follow_member)
        settings_warnings.connect(warn_of_shorter_periods)
        routing.connect()
        notifications.connect()
