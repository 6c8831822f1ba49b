"""One mail for what a member has left unseen.

Claiming moves the member's `next_mail_at` on, and only a mail that has left clears its
notifications. So a failure, or a killed worker, means another try after the usual gap.
"""

from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from inbox.models import Notification, NotificationChoices, Way
from inbox.models.notification import NotificationQuerySet
from inbox.notifications import wording
from inbox.notifications.actions import NEWS_FOR
from inbox.notifications.choices import occasions_for
from inbox.outbox import threads
from tenants.lib import mail
from tenants.models import Member
from tenants.postgres.functions import across_tenants
from tenants.postgres.pool import outlasting_a_restart, release_connection

GAP = timedelta(minutes=10)
# Those that would be due this soon go along, and need no mail of their own.
ALMOST_DUE = timedelta(minutes=2)
MOST_NAMED = 20


@dataclass
class Claim:
    member_id: int
    ids: list[int]
    letter: mail.Letter


def send_due() -> None:
    if mail.is_on():
        for organization_id, member_id in across_tenants("members_to_mail", timezone.now()):
            threads.work_through(organization_id, partial(claim_mail, member_id), send)


@transaction.atomic
def claim_mail(member_id: int) -> Claim | None:
    now = timezone.now()
    theirs = NotificationChoices.objects.filter(member=member_id, next_mail_at__lte=now)
    if not theirs.select_for_update(skip_locked=True).first():
        return None
    member = _member(member_id)
    due = Notification.objects.filter(member=member, mail_due_at__lte=now + ALMOST_DUE).locked()
    wanted = list(_still_wanted(member, due).in_full())
    ids = [each.pk for each in wanted]
    due.exclude(id__in=ids).update(mail_due_at=None)
    if not any(each.mail_due_at and each.mail_due_at <= now for each in wanted):
        return None
    theirs.update(next_mail_at=now + GAP)
    return Claim(member_id, ids, _letter(member, wanted))


def send(claim: Claim) -> None:
    rows = Notification.objects.filter(id__in=claim.ids)

    def may_leave() -> bool:
        """While we connected, they may have seen one, or lost the right to."""
        is_unchanged = _still_wanted(_member(claim.member_id), rows).count() == len(claim.ids)
        release_connection()
        return is_unchanged

    release_connection()
    if mail.send(claim.letter, may_leave=may_leave) != mail.Outcome.NOT_YET:
        outlasting_a_restart(transaction.atomic(lambda: rows.locked().update(mail_due_at=None)))


def _member(member_id: int) -> Member:
    return Member.objects.select_related("user", "organization").get(id=member_id)


def _still_wanted(member: Member, rows: NotificationQuerySet) -> NotificationQuerySet:
    news = rows.visible_to(member).unseen().filter(created_at__gt=timezone.now() - NEWS_FOR)
    return news.filter(occasion__in=occasions_for(member, Way.EMAIL))


def _letter(member: Member, notifications: list[Notification]) -> mail.Letter:
    """It names no customer: erasure cannot reach a mailbox, and a name is a stranger's words."""
    with wording.in_language_of(member):
        organization = {"organization": member.organization.name}
        paragraphs = [_("This is waiting for you at %(organization)s.") % organization]
        for each in notifications[:MOST_NAMED]:
            title = _("Conversation #%(id)s") % {"id": each.conversation_id}
            link = mail.link_to(wording.path_to(member, each.conversation_id))
            paragraphs.append(f"{title} · {wording.sentence_of(each)}\n{link}")
        if rest := len(notifications[MOST_NAMED:]):
            more = ngettext("And %(count)d more:", "And %(count)d more:", rest) % {"count": rest}
            paragraphs.append(f"{more}\n{mail.link_to(wording.path_to(member))}")
        choices = mail.link_to(reverse("notification_choices"))
        paragraphs.append(f"-- \n{_('To change or stop these e-mails:')}\n{choices}")
        subject = f"Balcão: {wording.count_of(notifications)}"
    return mail.Letter(member.user.email, subject, paragraphs)
