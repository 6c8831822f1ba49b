"""What an event holds besides who did what, in the words that the rest of the admin uses."""

from collections import ChainMap
from collections.abc import Mapping
from functools import cache
from typing import Any

from django.apps import apps
from django.db.models import Field
from django.template.defaultfilters import floatformat, yesno
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from audit.models import Event

# Any other is named as the field that it is about.
NAMES = {
    "added": _("added"),
    "archived": _("archived"),
    "attachment_id": _("file"),
    "breakage": _("problem"),
    "call_id": _("tool call"),
    "case_id": _("test case"),
    "channel_id": _("channel"),
    "classifications": _("classifications"),
    "code": _("code"),
    "contact_id": _("contact"),
    "contacts": _("contacts"),
    "conversation_id": _("conversation"),
    "count": _("count"),
    "created": _("new"),
    "deleted": _("deleted"),
    "document_id": _("document"),
    "edited": _("edited"),
    "fields": _("fields"),
    "filtered_by": _("filters"),
    "gap_id": _("knowledge gap"),
    "host": _("server"),
    "ids": _("conversations"),
    "is_guest": _("runs the installation"),
    "issued_by": _("issued by"),
    "kind": _("kind"),
    "member_id": _("member"),
    "merged_id": _("merged with"),
    "messages": _("messages"),
    "new_gap_id": _("knowledge gap"),
    "once_ready": _("once ready"),
    "other_id": _("merged with"),
    "outcome": _("outcome"),
    "pages": _("pages"),
    "passages": _("passages"),
    "passed": _("passed"),
    "problem": _("problem"),
    "provider": _("provider"),
    "question_id": _("question"),
    "questions": _("questions"),
    "rating": _("rating"),
    "reason": _("handoff reason"),
    "removed": _("removed"),
    "replaced": _("replaced"),
    "replies": _("replies"),
    "rule_id": _("rule"),
    "run_id": _("run"),
    "site_id": _("site"),
    "site_ids": _("sites"),
    "skipped": _("skipped"),
    "sla_id": _("response target"),
    "slug": _("short name"),
    "status": _("status"),
    "team_id": _("team"),
    "team_ids": _("teams"),
    "tool": _("tool"),
    "unchanged": _("unchanged"),
    "until": _("until"),
    "updated": _("changed"),
    "url": _("address"),
    "was_mailed": _("by e-mail"),
    "webhook_id": _("webhook"),
    "with_notes": _("with the notes"),
}
# Details whose values are the choices of a field with another name.
CHOICES_OF = {"reason": "handoff_reason", "outcome": "activity"}
# Their values are themselves the names of fields.
LISTS_OF_NAMES = {"fields", "filtered_by", "replaced"}

Fields = Mapping[str, list["Field[Any, Any]"]]


def details_of(event: Event) -> list[tuple[str, str]]:
    data = dict(event.data)
    changes = data.pop("changes", {})
    fields = ChainMap(_fields(event.target_type), _fields(""))
    return [
        (_name(name, fields), _value(name, value, fields))
        for name, value in (changes | data).items()
    ]


@cache
def _fields(model_label: str) -> dict[str, list["Field[Any, Any]"]]:
    """By name: those of one model or, with no label, of all."""
    found: dict[str, list[Field[Any, Any]]] = {}
    for model in apps.get_models():
        if model_label in ("", model._meta.label_lower):
            for field in model._meta.fields:
                found.setdefault(field.attname, []).append(field)
    return found


def _name(name: str, fields: Fields) -> str:
    labels = (field.verbose_name for field in fields.get(name, ()))
    translated = (label for label in labels if isinstance(label, Promise))
    return str(NAMES.get(name) or next(translated, name.replace("_", " ")))


def _value(name: str, value: Any, fields: Fields) -> str:
    if isinstance(value, dict) and value.keys() == {"old", "new"}:
        return f"{_value(name, value['old'], fields)} → {_value(name, value['new'], fields)}"
    if value in (None, "", [], {}):
        return "—"
    if isinstance(value, dict):
        return "; ".join(
            f"{_name(key, fields)}: {_value(key, each, fields)}" for key, each in value.items()
        )
    if isinstance(value, list):
        return ", ".join(_value(name, each, fields) for each in value)
    if isinstance(value, bool):
        return str(yesno(value))
    if name.endswith("_ms"):
        return f"{floatformat(value / 1000, -3).rstrip('0') if value % 1000 else value // 1000} s"
    if name in LISTS_OF_NAMES:
        return _name(value, fields)
    return str(_choices(CHOICES_OF.get(name, name), fields).get(value, value))


def _choices(name: str, fields: Fields) -> dict[Any, Any]:
    each_field = (getattr(field, "base_field", field) for field in fields.get(name, ()))
    return {value: label for field in each_field for value, label in field.flatchoices}
