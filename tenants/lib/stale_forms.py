"""Keeps a form that was left open from undoing what others have changed since.

The page carries a digest of each value that it showed. So the server can tell the fields that its
user changed from those that are merely out of date.
"""

import hashlib
import json
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext as _

SHOWN = "_shown"

Posted = dict[str, list[str]]


class KeepsOthersChanges(forms.BaseForm):
    """A bound form's `initial` must hold the present values, and its page `shown_values`.

    A field that only someone else changed takes their value. One that both changed is an error,
    once: the page that reports it is up to date, so saving again goes through.
    """

    def shown_values(self) -> str:
        digests = {field.name: _digest(field, field.initial) for field in self.merged_fields()}
        return format_html('<input type="hidden" name="{}" value="{}">', SHOWN, json.dumps(digests))

    def merged_fields(self) -> list[forms.BoundField]:
        return [
            field
            for field in self
            if not (field.field.disabled or isinstance(field.field, forms.FileField))
        ]

    def may_take_present_value(self, field: forms.BoundField) -> bool:
        """Asked about a field that only someone else changed. If not, the user must decide."""
        return True

    def describe_conflict(self, field: forms.BoundField) -> str:
        message = _(
            "While you were editing, this was changed to “%(value)s”. "
            "Save again to replace that with what you see here."
        )
        return message % {"value": Truncator(_in_words(field)).chars(500)}

    def full_clean(self) -> None:
        conflicts = self._merge() if self.is_bound else []
        super().full_clean()
        for field in conflicts:
            self.add_error(None if field.is_hidden else field.name, self.describe_conflict(field))

    def _merge(self) -> list[forms.BoundField]:
        """Brings the untouched fields up to date, and returns those in conflict."""
        shown = _shown_in(self.data)
        conflicts, updates = [], {}
        for field in self.merged_fields():
            present, sent = _digest(field, field.initial), _digest(field, field.data)
            if present in (sent, shown.get(field.name, present)):
                continue
            is_conflict = sent != shown[field.name] or not self.may_take_present_value(field)
            if is_conflict:
                conflicts.append(field)
            if not is_conflict or field.is_hidden:  # a hidden field has nothing typed to keep
                updates.update(_as_posted(field.field.widget, field.html_name, _present(field)))
        if updates and isinstance(self.data, QueryDict):
            data = self.data = self.data.copy()
            for name, values in updates.items():
                data.setlist(name, values)
                if not values:
                    del data[name]
        return conflicts


def _shown_in(data: Any) -> dict[str, Any]:
    try:
        shown = json.loads(data.get(SHOWN, ""))
    except (ValueError, RecursionError):
        return {}
    return shown if isinstance(shown, dict) else {}


def _present(field: forms.BoundField) -> Any:
    return field.field.prepare_value(field.initial)


def _digest(field: forms.BoundField, value: Any) -> str:
    """The same for a stored value as for what a browser sends back for it."""
    posted = _as_posted(field.field.widget, field.html_name, field.field.prepare_value(value))
    texts = [
        sorted(text.replace("\r\n", "\n").strip() for text in each) for each in posted.values()
    ]
    filled = [[text for text in each if text] for each in texts]
    return hashlib.sha256(json.dumps(filled).encode()).hexdigest()[:16]


def _as_posted(widget: Any, name: str, value: Any) -> Posted:
    """What a browser sends for a widget that shows this value."""
    widget = getattr(widget, "widget", widget)  # the admin wraps a foreign key's
    if isinstance(widget, forms.CheckboxInput):
        return {name: ["on"] if widget.check_test(value) else []}
    if isinstance(widget, forms.MultiWidget):
        parts: Any = value if isinstance(value, list | tuple) else widget.decompress(value)
        suffixes = widget.widgets_names  # type: ignore[attr-defined]
        posted: Posted = {}
        for inner, suffix, part in zip(widget.widgets, suffixes, parts, strict=False):
            posted |= _as_posted(inner, name + suffix, part)
        return posted
    text = widget.format_value(value)
    return {name: text if isinstance(text, list) else [text or ""]}


def _in_words(field: forms.BoundField) -> str:
    if isinstance(field.field, forms.BooleanField):
        return _("Yes") if field.initial else _("No")
    labels = {str(value): str(label) for value, label in getattr(field.field, "choices", ())}
    posted = _as_posted(field.field.widget, field.html_name, _present(field))
    return ", ".join(labels.get(text, text) for texts in posted.values() for text in texts)
