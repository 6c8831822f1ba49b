from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from agents.models import Run
from tenants.models import Organization


def runs_without_conversation(
    organization: Organization, before: datetime, **kwargs: Any
) -> QuerySet[Run]:
    """Those of the playground and of queries, whose steps hold what somebody typed."""
    return Run.objects.filter(
        organization=organization, conversation=None, made_from=None, started_at__lt=before
    )
