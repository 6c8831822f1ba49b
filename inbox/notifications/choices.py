"""Which ways each member wants to be told, for each occasion."""

from collections.abc import Collection, Mapping

from django.db import transaction

from audit.trail import Actor, record
from inbox.models import NotificationChoices, Occasion, Way
from tenants.models import Member

Ways = dict[str, list[str]]

# Nobody gets e-mail, or anything on a device, without having turned it on.
DEFAULTS: Ways = {occasion: [Way.INBOX.value, Way.PUSH.value] for occasion in Occasion.values} | {
    Occasion.HANDED_OFF.value: [Way.PUSH.value]  # the inbox has a list of these already
}


def choices_of_each(member_ids: Collection[int]) -> dict[int, Ways]:
    rows = NotificationChoices.objects.filter(member__in=member_ids)
    changed = dict(rows.values_list("member", "ways"))
    return {member_id: DEFAULTS | changed.get(member_id, {}) for member_id in member_ids}


def choices_of(member: Member) -> Ways:
    return choices_of_each([member.pk])[member.pk]


def occasions_for(member: Member, way: Way) -> list[str]:
    return [occasion for occasion, ways in choices_of(member).items() if way in ways]


@transaction.atomic
def change_choices(member: Member, wanted: Mapping[str, Collection[str]], *, actor: Actor) -> None:
    """An occasion that `wanted` leaves out stays as it is."""
    row, _is_new = NotificationChoices.objects.select_for_update().get_or_create(
        organization_id=member.organization_id, member=member
    )
    present = DEFAULTS | row.ways
    changes = {
        occasion: {"old": present[occasion], "new": [way for way in Way.values if way in ways]}
        for occasion, ways in wanted.items()
        if set(ways) != set(present[occasion])
    }
    if changes:
        row.ways |= {occasion: change["new"] for occasion, change in changes.items()}
        row.save(update_fields=["ways"])
        record("member.notifications_changed", member, actor=actor, changes=changes)
