from typing import Any

from django import template

from inbox.notifications.actions import PUSH_DELAY
from inbox.notifications.bell import bell_of
from inbox.notifications.push.protocol import public_key
from tenants.models import Member

register = template.Library()


@register.inclusion_tag("notifications/count.html")
def notification_count(member: Member) -> dict[str, Any]:
    return bell_of(member)


@register.inclusion_tag("notifications/device.html")
def device_switch() -> dict[str, Any]:
    return {"push_key": public_key(), "delay_ms": int(PUSH_DELAY.total_seconds() * 1000)}
