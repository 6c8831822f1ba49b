"""Making notifications, marking them as seen, and forgetting them. None of it is audited."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from inbox.live.events import announce_to
from inbox.models import Conversation, Notification, Occasion, Way
from inbox.models.notification import NotificationQuerySet
from inbox.notifications.choices import choices_of_each
from tenants.lib import mail
from tenants.models import Member

# Time for someone who has the conversation in front of them to see it, and for routing to act.
PUSH_DELAY = timedelta(seconds=3)
MAIL_DELAY = timedelta(minutes=5)
KEPT_FOR = timedelta(days=30)
# After this it is no news, and is neither pushed nor mailed.
NEWS_FOR = timedelta(days=1)


def notify(
    conversation: Conversation,
    occasion: Occasion,
    member_ids: Collection[int],
    *,
    by: Member | None = None,
    target: str = "",
) -> None:
    """The caller has locked the conversation. Announcing its change makes open bells catch up."""
    others = {member_id for member_id in member_ids if by is None or member_id != by.pk}
    if not others:
        return
    now = timezone.now()
    Notification.objects.bulk_create(
        Notification(
            organization_id=conversation.organization_id,
            member_id=member_id,
            conversation=conversation,
            occasion=occasion.value,
            by=by,
            target=target,
            is_listed=Way.INBOX in ways,
            push_due_at=now + PUSH_DELAY if Way.PUSH in ways else None,
            mail_due_at=now + MAIL_DELAY if Way.EMAIL in ways and mail.is_on() else None,
        )
        for member_id, choices in choices_of_each(others).items()
        if (ways := choices[occasion])
    )


@transaction.atomic(savepoint=False)
def withdraw(notifications: NotificationQuerySet) -> None:
    """It skips a locked row, so that a customer's message never waits for a notification."""
    notifications.locked(skip_locked=True).delete()


def see_conversation(member: Member, conversation_id: int) -> None:
    _see(member, Q(conversation=conversation_id))


def see_all(member: Member, through: int) -> None:
    """`through` is the newest on their screen. One that came after it stays unseen."""
    _see(member, Q(is_listed=True, id__lte=through))


@transaction.atomic
def _see(member: Member, which: Q) -> None:
    unseen = Notification.objects.visible_to(member).unseen().filter(which).locked()
    if one := unseen.select_related("conversation").first():
        unseen.update(seen_at=timezone.now(), push_due_at=None, mail_due_at=None)
        announce_to(member, one.conversation)  # any change makes their other tabs redraw the bell


def prune() -> None:
    now = timezone.now()
    is_old = Q(created_at__lt=now - KEPT_FOR) | Q(is_listed=False, created_at__lt=now - NEWS_FOR)
    withdraw(Notification.objects.filter(is_old))
