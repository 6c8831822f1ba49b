"""“Forgot my password”: a link that only the address's owner sees.

No link is stored. Django signs it together with the password and the last login, so it ends when
either changes, and a stranger who asks for another cancels none.
"""

from django.contrib.auth.tokens import default_token_generator as signer
from django.db import transaction
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from audit.trail import ANONYMOUS, record
from tenants.access import memberships
from tenants.accounts.links import lock_account, organization_id_in
from tenants.accounts.profiles import confirm_address, set_password
from tenants.errors import NotFound
from tenants.lib import mail
from tenants.lib.after_commit import enqueue
from tenants.lib.rates import Rate, network_of
from tenants.models import Member, User
from tenants.scope import tenant

MAIL_TASK = "tenants.accounts.tasks.mail_reset_links"

PER_NETWORK = Rate("mail.resets.network", "20/hour")
# Over a link's lifetime, so that whoever a stranger has locked out has a working link already.
PER_ADDRESS = Rate("mail.resets.address", "3/hour")


def ask_for_links(email: str, client_address: str) -> None:
    """A worker does the rest, so that the answer's time does not say if the address is known."""
    PER_NETWORK.spend(network_of(client_address))
    PER_ADDRESS.spend(email)
    # By id, since Valkey has no need to know the address.
    enqueue(MAIL_TASK, list(User.objects.filter(email=email).values_list("id", flat=True)))


def mail_links(login_ids: list[int]) -> mail.Outcome | None:
    """One mail for all the logins of an address. None if none of them could log in."""
    logins = User.objects.filter(id__in=login_ids).order_by("id")
    teams = [members for login in logins if (members := list(memberships(login)))]
    if not teams:
        return None
    outcome = mail.send(_letter(teams))
    was_sent = outcome == mail.Outcome.SENT
    action = "member.reset_link_mailed" if was_sent else "member.reset_mail_failed"
    for members in teams:
        for member in members:
            with tenant(member.organization_id):
                record(action, member, actor=ANONYMOUS, outcome=outcome)
    return outcome


def open_link(token: str) -> Member:
    login_id, _dash, signature = token.partition("-")[2].partition("-")
    is_an_id = login_id.isdecimal() and len(login_id) < 18
    login = User.objects.filter(id=int(login_id)).first() if is_an_id else None
    if login and signer.check_token(login, signature):
        for member in memberships(login):
            if member.organization_id == organization_id_in(token):
                return member
    raise NotFound


@transaction.atomic
def finish(token: str, password: str) -> Member:
    member = open_link(token)
    lock_account(member.organization_id, member.user.email)
    member = open_link(token)
    record("member.reset_link_used", member, actor=member.actor, was_mailed=True)
    set_password(member.user, password, actor=member.actor)
    confirm_address(member)
    return member


def _letter(teams: list[list[Member]]) -> mail.Letter:
    """`teams` has the memberships of each login."""
    # An unconfirmed login may be somebody else's, and so may its language.
    reader = max((members[0] for members in teams), key=lambda each: each.user.is_confirmed)
    with translation.override(reader.user.language or reader.organization.language):
        paragraphs = [
            _("Someone asked for a new password for this e-mail’s login to Balcão."),
            *map(_offer, teams),
            _("A link works once, for an hour, and ends when you log in."),
            _("If it was not you, you can ignore this message. Your password has not changed."),
        ]
        return mail.Letter(reader.user.email, _("Choose a new password for Balcão"), paragraphs)


def _offer(members: list[Member]) -> str:
    login, names = members[0].user, ", ".join(member.organization.name for member in members)
    token = f"{members[0].organization_id}-{login.pk}-{signer.make_token(login)}"
    words = _("To choose one for %(organizations)s, open:") % {"organizations": names}
    return f"{words}\n{mail.link_to(reverse('recover_password', query={'token': token}))}"
