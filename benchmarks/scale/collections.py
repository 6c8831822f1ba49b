"""What is loaded, and who asks."""

from dataclasses import dataclass

from benchmarks.scale.loading import Collection, Holding

LARGE = Collection(
    "large",
    (
        Holding("big", "public", 5_000),
        Holding("big", "internal", 65_000),
        Holding("tenth", "public", 10_000),
        Holding("hundredth", "public", 1_000),
        Holding("thousandth", "public", 100),
        Holding("others", "public", 18_900),
    ),
)
SMALL = Collection("small", (Holding("sole", "public", 1_000),))
ONE_PASSAGE_EACH = Collection("records", (Holding("sole", "public", 10_000),), range(1, 2))
COLLECTIONS = (LARGE, SMALL, ONE_PASSAGE_EACH)


@dataclass(frozen=True)
class Caller:
    label: str
    collection: Collection
    tenant: str
    classifications: tuple[str, ...] = ("public", "internal")

    @property
    def visible_rows(self) -> int:
        return sum(
            holding.passages
            for holding in self.collection.holdings
            if holding.tenant == self.tenant and holding.classification in self.classifications
        )


BIG = Caller("70% tenant", LARGE, "big")
SHARERS = (
    BIG,
    Caller("10% tenant", LARGE, "tenth"),
    Caller("1% tenant", LARGE, "hundredth"),
    Caller("0.1% tenant", LARGE, "thousandth"),
    Caller("filter that leaves 5%", LARGE, "big", ("public",)),
)
ALONE = Caller("1,000 passages in all", SMALL, "sole")
RECORDS = Caller("10,000 one-passage documents", ONE_PASSAGE_EACH, "sole")
