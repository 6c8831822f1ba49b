"""What a customer is asked, in the language that is active."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

STAR = "⭐"


def labels() -> dict[int, str]:
    return {
        5: pgettext("a rating", "Excellent"),
        4: pgettext("a rating", "Good"),
        3: pgettext("a rating", "Fair"),
        2: pgettext("a rating", "Poor"),
        1: pgettext("a rating", "Very poor"),
    }


def request() -> str:
    return _("How did we do? Reply with a number from 1 (very poor) to 5 (excellent).")


def thanks() -> str:
    return _("Thank you for your rating. Write again whenever you need.")
