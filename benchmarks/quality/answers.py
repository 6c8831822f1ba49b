"""How the local model's conversations end, in the shops and on the public sets."""

from dataclasses import replace
from pathlib import Path
from statistics import fmean

from agents.local.policy import Handoff, next_step
from agents.turns import Chat, Turn
from benchmarks.datasets import SETS, read_lines
from benchmarks.quality.cases import HELD_OUT_SHOP, TUNING_SHOP, Case, public_set, shop
from benchmarks.quality.customer import Result, play
from benchmarks.report import table
from inbox.models import HandoffReason


def run(data: Path, *, ids: str, limit: int) -> None:
    shops = [shop(TUNING_SHOP), *([shop(HELD_OUT_SHOP)] if ids == "odd" else [])]
    sets = [public_set(data, name, ids, limit) for name in SETS]
    results = {desk.organization.slug: play(desk) for desk in (*shops, *sets)}
    rows = [(name, *outcomes(each)) for name, each in results.items()]
    mean = [fmean(column) for column in zip(*(row[1:] for row in rows[len(shops) :]), strict=True)]
    header = ["set", "solved", "at once", "wrong", "undocumented: answered", "offered choices"]
    table(f"Up to {limit} {ids} questions a set", header, [*rows, ["public mean", *mean]])

    header = ["shop", "reached a person", "the right policy", "a wrong one", "asides left alone"]
    rows = [_beside_questions(d.organization.slug, results[d.organization.slug]) for d in shops]
    table("Other messages", header, rows)

    lines = read_lines(data / "off-topic-en.jsonl")[ids == "odd" :: 2]
    cases = [Case(line["text"], [line["text"]], "undocumented", []) for line in lines]
    strays = [
        result
        for number, desk in enumerate(sets)
        for result in play(replace(desk, cases=cases[number :: len(sets)]))
    ]
    answered, offered = (
        sum(r.was_answered for r in strays),
        sum(r.was_offered_choices for r in strays),
    )
    print(f"\nOf {len(strays)} off-topic questions, {answered} got an answer and {offered} choices")

    header = ["file", "requests for a person caught", "false alarms"]
    table("Wishes for a person", header, [_wishes(data, language) for language in ("en", "pt")])


def outcomes(results: list[Result]) -> list[float]:
    documented = [each for each in results if each.case.expect == "answer"]
    undocumented = [each for each in results if each.case.expect == "undocumented"]
    return [
        fmean(each.is_right for each in documented),
        fmean(each.is_right and not each.was_offered_choices for each in documented),
        fmean(each.was_answered and not each.is_right for each in documented),
        fmean(each.was_answered for each in undocumented),
        fmean(each.was_offered_choices for each in undocumented),
    ]


def _beside_questions(name: str, results: list[Result]) -> tuple[str, ...]:
    people = [each for each in results if each.case.expect == "person"]
    incidents = [each for each in people if each.case.kind == "incident"]
    asides = [each for each in results if each.case.expect == "no_handoff"]
    verdicts = [
        [each.was_handed_off and not each.was_offered_choices for each in people],
        [each.cited in each.case.documents for each in incidents],
        [each.cited not in (None, *each.case.documents) for each in incidents],
        [not (each.was_handed_off or each.cited or each.was_offered_choices) for each in asides],
    ]
    return name, *(f"{sum(each)} of {len(each)}" for each in verdicts)


def _wishes(data: Path, language: str) -> list[str]:
    """The decision comes before any search, so it is asked of the policy alone."""
    verdicts: dict[str, list[bool]] = {"human": [], "other": []}
    for line in read_lines(data / f"wants-human-{language}.jsonl"):
        step = next_step(Chat((Turn("customer", line["text"], pending=True),), "en"), [])
        is_wish = isinstance(step, Handoff) and step.reason == HandoffReason.CUSTOMER_REQUEST
        verdicts[line["label"]].append(is_wish)
    return [language, *(f"{sum(each)} of {len(each)}" for each in verdicts.values())]
