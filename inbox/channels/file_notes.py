"""What a customer's message says in place of a file that it could not bring."""

from django.utils.translation import gettext as _

from inbox.attachments import MAX_ATTACHED_MEGABYTES


def noting_too_large(text: str, applies: bool) -> str:
    note = _("[Sent a file over %(limit)d MB, which was not kept]")
    return _with_note(text, note % {"limit": MAX_ATTACHED_MEGABYTES}, applies)


def noting_missing(text: str, applies: bool) -> str:
    return _with_note(text, _("[Sent a file that could not be downloaded]"), applies)


def _with_note(text: str, note: str, applies: bool) -> str:
    return f"{text}\n{note}".strip() if applies else text
