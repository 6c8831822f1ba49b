"""Fits the local model's confidence on the tuning shop and the public sets' even questions."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from agents.local.answers import weigh
from agents.local.burst import read_burst
from agents.local.confidence import as_inputs
from agents.local.queries import first_query
from agents.turns import Chat, Turn
from agents.work import Work
from benchmarks.datasets import SETS
from benchmarks.quality.cases import TUNING_SHOP, Desk, public_set, shop
from inbox.language import detect_language
from retrieval.search import Audience
from tenants.models import Classification
from tenants.scope import tenant

# The product is for shops, so the one shop weighs nearly as much as the public sets.
SHOP_WEIGHT = 3
RIDGE = 0.003
NEWTON_STEPS = 40
STEP = 0.5

# A question's candidates: a row of evidence for each, and whether it is right.
Example = tuple[np.ndarray, np.ndarray]


def run(data: Path, limit: int) -> None:
    desks = [shop(TUNING_SHOP), *(public_set(data, name, "even", limit) for name in SETS)]
    for name, rerank in ("RERANKED", True), ("NOT_RERANKED", False):
        groups = [list(labelled(desk, rerank)) for desk in desks]
        print(name, "=", tuple(round(float(each), 2) for each in fit(groups)))


def labelled(desk: Desk, rerank: bool) -> Iterator[Example]:
    organization = desk.organization
    with tenant(organization.pk):
        documents = desk.external_ids()
        for case in desk.cases:
            turns = tuple(Turn("customer", text, pending=True) for text in case.says)
            chat = Chat(turns, detect_language(case.says, organization.language))
            burst = read_burst(chat)
            if case.before or case.expect not in ("answer", "undocumented") or not burst.question:
                continue
            work = Work(chat, Audience(organization, (Classification.PUBLIC,), None), rerank=rerank)
            work.search(first_query(burst))
            if found := weigh(chat, burst, work.searches[0], first_query(burst)):
                right = [case.is_met_by(documents[c.source.document_id], c.quote) for c in found]
                yield as_inputs([each.evidence for each in found]), np.array(right)


def fit(groups: list[list[Example]]) -> np.ndarray:
    """By Newton's method. The first group is the shop's."""
    size = groups[0][0][0].shape[1]
    fitted = np.zeros(size)
    for _step in range(NEWTON_STEPS):
        slope, curve = RIDGE * fitted, RIDGE * np.eye(size)
        for group in groups:
            weight = (SHOP_WEIGHT if group is groups[0] else 1) / len(group)
            for inputs, right in group:
                odds = np.exp(inputs @ fitted)
                likely = odds / (1 + odds.sum())
                wanted = odds * right / ((odds * right).sum() or 1)
                mean = likely @ inputs
                slope += weight * (likely - wanted) @ inputs
                curve += weight * ((inputs.T * likely) @ inputs - np.outer(mean, mean))
        fitted -= STEP * np.linalg.solve(curve, slope)
    return fitted
