from dataclasses import dataclass
from typing import Any, Literal

import structlog
from django.db.models import Model

from audit.models import Event


@dataclass(frozen=True)
class Actor:
    kind: Literal["user", "key", "ai", "system", "anonymous"]
    id: int | None = None


AI = Actor("ai")
SYSTEM = Actor("system")
ANONYMOUS = Actor("anonymous")


def record(action: str, target: Model, *, actor: Actor, **data: Any) -> None:
    """Call it inside the action's transaction, so that neither exists without the other."""
    Event.objects.create(
        # An organization is the only target that has no organization of its own.
        organization_id=getattr(target, "organization_id", target.pk),
        action=action,
        actor_kind=actor.kind,
        actor_id=actor.id,
        target_type=target._meta.label_lower,
        target_id=target.pk,
        data=data,
        request_id=current_request_id(),
    )


def apply_changes(target: Model, values: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Sets the values on the target, and returns the old and new of those that differ."""
    changes = {
        name: {"old": getattr(target, name), "new": value}
        for name, value in values.items()
        if getattr(target, name) != value
    }
    for name in changes:
        setattr(target, name, values[name])
    return changes


def current_request_id() -> str:
    return structlog.contextvars.get_contextvars().get("request_id", "")
