from datetime import timedelta
from zoneinfo import ZoneInfo

from django.db.models import F, Sum
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agents.models import Run
from inbox.models import Author, Conversation
from tenants.models import Organization


def limit_reached(conversation: Conversation) -> str:
    """The handoff's summary, or "" while the AI may go on."""
    organization = conversation.organization
    with translation.override(organization.language):
        if _recent_replies(conversation) >= organization.agent_max_replies_per_hour:
            summary = _("The AI sent %(count)d replies here within an hour. This may be a bot.")
            return summary % {"count": organization.agent_max_replies_per_hour}
        if is_over_budget(organization):
            return _("Today's token budget is used up. The customer is waiting for an answer.")
    return ""


def is_over_budget(organization: Organization) -> bool:
    budget = organization.agent_daily_token_budget
    if budget is None or not organization.model_profile.uses_tokens:
        return False
    now = timezone.now().astimezone(ZoneInfo(organization.time_zone))
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    today = Run.objects.filter(organization=organization, started_at__gte=midnight)
    spent = today.aggregate(n=Sum(F("input_tokens") + F("output_tokens"), default=0))["n"]
    return bool(spent >= budget)


def _recent_replies(conversation: Conversation) -> int:
    # A hand-back starts the count again: a person has looked.
    since = max(filter(None, [timezone.now() - timedelta(hours=1), conversation.handed_off_at]))
    return conversation.messages.filter(author=Author.AI, created_at__gte=since).count()
