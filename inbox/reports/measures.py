"""A report's columns. Each says which conversations it is made of, and so does its list."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Aggregate, Avg, Case, Count, F, FloatField, Func, Q, When
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from inbox.models import Author, Status
from inbox.reports import formats
from inbox.reports.breakdowns import Breakdown

RESOLVED = Q(status=Status.RESOLVED)


class Median(Aggregate):
    function = "percentile_cont"
    template = "%(function)s(0.5) WITHIN GROUP (ORDER BY %(expressions)s)"
    output_field: "FloatField[Any, Any]" = FloatField()


class Seconds(Func):
    # EXTRACT would give a `numeric`, which is several times slower.
    template = "date_part('epoch', %(expressions)s)"
    output_field: "FloatField[Any, Any]" = FloatField()


@dataclass(frozen=True)
class Measure:
    name: str
    label: Any
    explanation: Any
    # The conversations that it is made of, and what it makes of each one's `value`.
    among: Q
    function: type[Aggregate] = Count
    value: Any = "id"
    show: Callable[[Any], str] = formats.count

    @property
    def aggregate(self) -> Aggregate:
        return self.function(self.value, filter=self.among or None)


def _seconds(milliseconds: str) -> Any:
    return Func(milliseconds, template="%(expressions)s::float / 1000", output_field=FloatField())


CONVERSATIONS = Measure(
    "conversations",
    _("Conversations"),
    _("Those that started in this period. Every other figure is about these, as they are now."),
    Q(),
)
RESOLVED_NOW = Measure(
    "resolved",
    pgettext_lazy("report column", "Resolved"),
    _("Those that are resolved now, whenever that was done and by whom."),
    RESOLVED,
)
FIRST_RESPONSE = Measure(
    "first_response_seconds",
    _("First response"),
    _(
        "The median time from the customer’s first message to the first answer, by the AI or by "
        "a person, day and night. The notice of a handoff is not an answer."
    ),
    Q(first_response_ms__isnull=False),
    Median,
    _seconds("first_response_ms"),
    formats.duration,
)
_A_PERSON_WAS_FIRST = Q(first_responder=Author.OPERATOR)
FIRST_RESPONSE_BY_A_PERSON = replace(
    FIRST_RESPONSE,
    explanation=_(
        "The median wait for a person’s first reply, day and night. It runs from the customer’s "
        "first message or, if the AI answered first, from the handoff. Stepping into a "
        "conversation that the AI was answering, with no handoff, is not counted."
    ),
    among=_A_PERSON_WAS_FIRST | Q(handoff_response_ms__isnull=False),
    value=Case(
        When(_A_PERSON_WAS_FIRST, then=_seconds("first_response_ms")),
        default=_seconds("handoff_response_ms"),
    ),
)
RESOLUTION = Measure(
    "resolution_seconds",
    _("Time to resolve"),
    _("The median time from the start to the latest resolution, day and night."),
    RESOLVED,
    Median,
    Seconds(F("resolved_at") - F("created_at")),
    formats.duration,
)
RATING = Measure(
    "rating",
    _("Rating"),
    _("The average of the ratings that customers gave, from 1 to 5."),
    Q(rating__isnull=False),
    Avg,
    "rating",
    formats.rating,
)
TARGETS_MET = Measure(
    "sla_met",
    _("Targets met"),
    _("Of the conversations that had a response target, the share that has missed none so far."),
    Q(sla_applied=True),
    Avg,
    Case(When(sla_missed=True, then=0), default=1),
    formats.percent,
)


def measures_for(breakdown: Breakdown) -> list[Measure]:
    first = FIRST_RESPONSE_BY_A_PERSON if breakdown.times_people else FIRST_RESPONSE
    return [CONVERSATIONS, RESOLVED_NOW, first, RESOLUTION, RATING, TARGETS_MET]
