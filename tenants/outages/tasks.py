from celery import shared_task
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from tenants.lib import mail
from tenants.lib.rates import Rate, TooManyRequests
from tenants.models import Member, Outage, Role
from tenants.postgres.pool import release_connection
from tenants.scope import tenant

# A service that comes and goes would otherwise fill the admins' mailboxes.
PER_SERVICE = Rate("mail.outages.service", "1/hour")


@shared_task
def mail_admins(organization_id: int, outage_id: int) -> None:
    """No sweep finds a lost one: the dashboard says the same."""
    with tenant(organization_id):
        outage = Outage.objects.filter(id=outage_id).first()
        letters = _letters(outage) if outage and mail.is_on() else []
    release_connection()
    for letter in letters:
        if mail.send(letter) == mail.Outcome.NOT_YET:
            return


def _letters(outage: Outage) -> list[mail.Letter]:
    try:
        PER_SERVICE.spend(f"{outage.organization_id} {outage.kind} {outage.key}")
    except TooManyRequests:
        return []
    admins = Member.objects.filter(
        organization_id=outage.organization_id, role=Role.ADMIN, is_active=True
    )
    return [
        _letter(admin, outage)
        for admin in admins.filter(user__is_active=True).select_related("user")
        if Outage.objects.visible_to(admin).filter(id=outage.pk).exists()
    ]


def _letter(admin: Member, outage: Outage) -> mail.Letter:
    with translation.override(admin.user.language or outage.organization.language):
        paragraphs = [
            f"{outage.organization.name}: {outage}",
            _("It is tried again by itself. The dashboard shows whether it is still failing:"),
            mail.link_to(reverse("admin:index")),
        ]
        return mail.Letter(admin.user.email, _("Balcão: a service keeps failing"), paragraphs)
