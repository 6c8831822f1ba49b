from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from agents import tasks
from agents.models import Gap, Question
from audit.trail import SYSTEM
from benchmarks.datasets import folder_of
from benchmarks.learning.desk import Desk, Visit
from benchmarks.report import table
from inbox.models import Conversation
from retrieval.checks.beir import Query
from retrieval.checks.evaluation import load_corpus, read_beir
from tenants.accounts.onboarding import onboard
from tenants.actions import change_settings
from tenants.models import Member
from tenants.scope import tenant

# Of each document's five questions, these come first. The rest are the later customers.
FIRST_QUESTIONS = 3
GAPS_FILLED = 10


def run(data: Path, *, ids: str, documents: int | None) -> None:
    dataset = read_beir(folder_of(data, "stackfaq-en"))
    corpus = dataset.corpus[:documents]
    kept = corpus[::2]
    first, later = _waves(dataset.select(ids), {entry.id for entry in corpus})
    organization = onboard("learning").organization
    with tenant(organization.pk):
        change_settings(organization, {"inbox_debounce_ms": 0, "language": "en"}, actor=SYSTEM)
        load_corpus(organization, replace(dataset, corpus=kept))
        admin = Member.objects.get()
        desk = Desk(admin, corpus)
        before = [desk.ask(query) for query in later]
        Conversation.objects.all().delete()  # so that the loop learns nothing from their wording

        missed = [visit for visit in map(desk.ask, first) if not visit.is_right]
        for visit in missed:
            desk.attend(visit)
        tasks.learn()
        gaps = list(Gap.objects.visible_to(admin).to_fill().filter(misses__gt=0))
        topics = _topics_by_gap(gaps, missed)
        wrong = sum(bool(visit.answer_id) for visit in missed)
        print(
            f"Of {len(first)} first questions, {len(missed)} were missed, {wrong} answered wrongly"
        )
        _report_grouping(topics)

        for gap in gaps[:GAPS_FILLED]:
            desk.fill(gap)
        print(f"\nGaps closed: {Gap.objects.visible_to(admin).closed().count()}")
        after = [desk.ask(query) for query in later]
    groups = {
        "all": {entry.id for entry in corpus},
        "about a document that was kept": {entry.id for entry in kept},
        "about one that was removed": {entry.id for entry in corpus[1::2]},
        "about the main topic of a filled gap": {
            gap.most_common(1)[0][0] for gap in topics[:GAPS_FILLED]
        },
    }
    _report_answers(groups, before, after)


def _waves(queries: list[Query], topics: set[str]) -> tuple[list[Query], list[Query]]:
    """Each in rounds of one question a document, so that like questions do not come together."""
    rounds: dict[int, list[Query]] = defaultdict(list)
    seen: Counter[str] = Counter()
    for query in queries:
        if (topic := min(query.relevant)) in topics:
            rounds[seen[topic]].append(query)
            seen[topic] += 1
    waves = list(rounds.values())
    return _flat(waves[:FIRST_QUESTIONS]), _flat(waves[FIRST_QUESTIONS:])


def _flat(lists: Iterable[list[Query]]) -> list[Query]:
    return [query for queries in lists for query in queries]


def _topics_by_gap(gaps: list[Gap], missed: list[Visit]) -> list[Counter[str]]:
    topic_of = {visit.conversation_id: visit.topic for visit in missed}
    topics: dict[int | None, Counter[str]] = defaultdict(Counter)
    questions = Question.objects.filter(conversation__in=topic_of, picked=None)
    for gap_id, conversation_id in questions.values_list("gap", "conversation"):
        topics[gap_id][topic_of[conversation_id]] += 1
    return [topics[gap.pk] for gap in gaps]


def _report_grouping(topics: list[Counter[str]]) -> None:
    def row(name: str, gaps: list[Counter[str]]) -> list[object]:
        questions = sum(gap.total() for gap in gaps)
        return [name, len(gaps), questions, sum(max(gap.values()) for gap in gaps) / questions]

    rows = [
        row("all", topics),
        row("with two questions or more", [gap for gap in topics if gap.total() > 1]),
        row("the largest", topics[:GAPS_FILLED]),
    ]
    table("Grouping", ["gaps", "count", "questions", "purity"], rows)
    everything = sum(topics, Counter[str]())
    together = sum(max(gap[topic] for gap in topics) for topic in everything)
    print(f"\nCompleteness: {together / everything.total():.3f}, over {len(everything)} topics")


def _report_answers(groups: dict[str, set[str]], before: list[Visit], after: list[Visit]) -> None:
    rows = []
    for name, topics in groups.items():
        waves = [[visit for visit in wave if visit.topic in topics] for wave in (before, after)]
        count = len(waves[0])
        right = [sum(visit.is_right for visit in wave) / count for wave in waves]
        wrong = [sum(bool(v.answer_id) and not v.is_right for v in wave) / count for wave in waves]
        chose = [sum(visit.had_to_choose for visit in wave) / count for wave in waves]
        rows.append([name, count, *right, *wrong, *chose])
    header = ["questions", "count", "right before", "right after", "wrong before", "wrong after"]
    header += ["choices before", "choices after"]
    table("Later customers", header, rows)
