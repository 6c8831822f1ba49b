"""What a notification says, in the active language. It never quotes a message or a note."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from inbox.models import Notification, Occasion, TargetKind
from tenants.models import Member

# Together they keep a push under its 4 kB, in any script.
LONGEST_TITLE, LONGEST_BODY = 80, 200


@contextmanager
def in_language_of(member: Member) -> Iterator[None]:
    with translation.override(member.user.language or member.organization.language):
        yield


def sentence_of(notification: Notification) -> str:
    by = {"name": notification.by}
    match notification.occasion:
        case Occasion.ASSIGNED if notification.by:
            return _("%(name)s assigned it to you") % by
        case Occasion.ASSIGNED:
            return _("It was assigned to you")
        case Occasion.MENTIONED if notification.by:
            return _("%(name)s mentioned you in a note") % by
        case Occasion.MENTIONED:
            return _("You were mentioned in a note")
        case Occasion.REPLIED:
            return _("The customer wrote")
        case Occasion.TARGET_MISSED:
            return f"{_('A response target was missed')}: {TargetKind(notification.target).label}"
    return notification.conversation.get_handoff_reason_display() or _("Handed off to the team")


def count_of(notifications: Sequence[Notification]) -> str:
    count = len(notifications)
    words = ngettext("%(count)d new notification", "%(count)d new notifications", count)
    return words % {"count": count}


def path_to(member: Member, conversation_id: int | None = None) -> str:
    """For a link that is followed later, when the browser may be in another organization."""
    query = {"conversation": conversation_id} if conversation_id else None
    return reverse("follow_notification", args=[member.organization.slug], query=query)


def alert_of(member: Member, notifications: Sequence[Notification]) -> dict[str, str]:
    """What a device shows for these, newest first. One with the same tag replaces another."""
    newest = notifications[0]
    conversation_id: int | None = newest.conversation_id
    if all(each.conversation_id == conversation_id for each in notifications):
        title = str(newest.conversation.contact)
        body = "\n".join(dict.fromkeys(map(sentence_of, notifications)))
    else:
        conversation_id, title = None, count_of(notifications)
        body = ", ".join(dict.fromkeys(str(each.conversation.contact) for each in notifications))
    return {
        "id": str(newest.pk),
        "title": _cut(title, LONGEST_TITLE),
        "body": _cut(body, LONGEST_BODY),
        "tag": f"conversation-{conversation_id}" if conversation_id else "several",
        "url": path_to(member, conversation_id),
    }


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
