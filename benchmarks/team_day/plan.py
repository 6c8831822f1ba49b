"""The shop: ten operators in three teams, and its customers' day, which a seed decides."""

import random
from dataclasses import dataclass

TEAMS = ("support", "billing", "delivery")  # the first is the default
KEYWORDS = {"billing": "boleto", "delivery": "rastreio"}
FIRST_REPLY_SECONDS = 15


@dataclass(frozen=True)
class Operator:
    name: str
    teams: tuple[str, ...]
    capacity: int
    site: str | None = None
    teams_only: bool = False


OPERATORS = [
    Operator("ana", ("support",), 4),
    Operator("bia", ("support",), 3, teams_only=True),
    Operator("caio", ("support",), 2, site="default"),
    Operator("duda", ("support", "billing"), 4),
    Operator("edu", ("billing",), 3, teams_only=True),
    Operator("fabi", ("billing",), 2, site="north"),
    Operator("gil", ("billing", "delivery"), 3),
    Operator("hugo", ("delivery",), 4, teams_only=True),
    Operator("iara", ("delivery",), 1, site="default"),
    Operator("joao", ("delivery", "support"), 3, site="north", teams_only=True),
]


@dataclass(frozen=True)
class Visit:
    name: str
    at: float  # seconds into the day
    site: str
    team: str

    @property
    def text(self) -> str:
        return f"Quero falar com um atendente sobre meu {KEYWORDS.get(self.team, 'cadastro')}"


def visits_of(seed: int, count: int, seconds: float) -> list[Visit]:
    """A third come at any time, and the rest in two peaks, so that queues form and drain."""
    chance = random.Random(seed)

    def share_of_day() -> float:
        peak = chance.choice([None, 0.25, 0.7])
        return chance.random() if peak is None else min(1, max(0, chance.gauss(peak, 0.06)))

    moments = sorted(share_of_day() * seconds for _ in range(count))
    return [
        Visit(f"c{n}", at, chance.choice(["default", "default", "north"]), chance.choice(TEAMS))
        for n, at in enumerate(moments)
    ]
