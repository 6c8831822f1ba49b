"""Who has the inbox open, for routing. It is kept in PostgreSQL, so it outlasts Valkey."""

from datetime import timedelta

from django.utils import timezone

from inbox import signals
from tenants.models import Member, OpenInbox
from tenants.scope import tenant

# How long a tab counts as open after its last sign of life, should its web process be killed.
LIFETIME = timedelta(seconds=60)
# Stands for the tabs that have no socket, and so ask for news every few seconds.
POLLING = "polling"


def note_open(member: Member, tab: str) -> None:
    now = timezone.now()
    with tenant(member.organization_id):
        theirs = OpenInbox.objects.filter(member=member)
        if theirs.filter(tab=tab, expires_at__gt=now).update(expires_at=now + LIFETIME):
            return
        theirs.filter(expires_at__lte=now).delete()
        row = OpenInbox(
            organization_id=member.organization_id,
            member=member,
            tab=tab,
            expires_at=now + LIFETIME,
        )
        OpenInbox.objects.bulk_create([row], ignore_conflicts=True)
        signals.inbox_opened.send(Member, member=member)


def note_closed(member: Member, tab: str) -> None:
    with tenant(member.organization_id):
        OpenInbox.objects.filter(member=member, tab=tab).delete()
