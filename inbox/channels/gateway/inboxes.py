"""A gateway's inboxes, which are channel accounts."""

from django.db.models import QuerySet

from inbox.channels import accounts
from inbox.models import Channel, ChannelAccount
from tenants.access import default_site_for
from tenants.errors import NotFound
from tenants.models import Grant

GATEWAY_URL = "gateway_url"  # the option that says where the gateway takes replies
LONGEST_NAME = 100
LONGEST_URL = 2000


def inboxes_of(grant: Grant) -> QuerySet[ChannelAccount]:
    return ChannelAccount.objects.visible_to(grant).filter(kind=Channel.GATEWAY)


def inbox_for(grant: Grant, inbox_id: int | None) -> ChannelAccount:
    """With no id, the first."""
    theirs = inboxes_of(grant).order_by("id")
    if inbox := (theirs if inbox_id is None else theirs.filter(id=inbox_id)).first():
        return inbox
    raise NotFound(field="inbox_id")


def make_inbox(grant: Grant, name: str, gateway_url: str) -> ChannelAccount:
    """A gateway that repeats its set-up gets the same one."""
    options = {GATEWAY_URL: gateway_url}
    if inbox := inboxes_of(grant).filter(external_id=name).first():
        return accounts.change(grant, inbox.pk, None, {}, "", options if gateway_url else {})
    return accounts.connect(grant, Channel.GATEWAY, name, default_site_for(grant), {}, "", options)


def thread_of(inbox: ChannelAccount) -> str:
    """A customer who writes to two of our numbers has a conversation with each."""
    return f"inbox:{inbox.pk}"
