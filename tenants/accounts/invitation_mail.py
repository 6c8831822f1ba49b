"""Mailing an invitation. Its link is another than the admin's, so it proves the address."""

from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from audit.trail import record
from tenants.lib import mail
from tenants.lib.rates import Rate, TooManyRequests
from tenants.models import Invitation

PER_MAILBOX = Rate("mail.invitations.mailbox", "5/hour")
PER_ORGANIZATION = Rate("mail.invitations.organization", "200/day")
OVER_LIMIT = "over_limit"


def mail_invitation(invitation: Invitation) -> str:
    """Returns a `mail.Outcome` or `OVER_LIMIT`. Call it once the invitation is committed."""
    try:
        PER_MAILBOX.spend(f"{invitation.organization_id} {mail.mailbox_of(invitation.email)}")
        PER_ORGANIZATION.spend(invitation.organization_id)
    except TooManyRequests:
        return OVER_LIMIT
    token = invitation.mint_mailed_token()
    Invitation.objects.filter(id=invitation.pk).update(mailed_digest=invitation.mailed_digest)
    outcome = mail.send(_letter(invitation, token))
    action = "invitation.mailed" if outcome == mail.Outcome.SENT else "invitation.mail_failed"
    record(action, invitation, actor=invitation.issued_by.actor, outcome=outcome)
    return outcome


def _letter(invitation: Invitation, token: str) -> mail.Letter:
    organization = invitation.organization
    names = {"admin": invitation.issued_by.user, "organization": organization.name}
    with translation.override(organization.language):
        paragraphs = [
            _("%(admin)s invites you to join the support team of %(organization)s.") % names,
            _("Open this link to choose your password. It works once, for 7 days."),
            mail.link_to(reverse("join", query={"token": token})),
            _("If you did not expect this invitation, you can ignore it."),
        ]
        return mail.Letter(invitation.email, _("Your invitation to Balcão"), paragraphs)
