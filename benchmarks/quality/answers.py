"""Questions through the real intake and agent, judged by the reply's first citation."""

import uuid
from pathlib import Path
from statistics import fmean

from agents.local.policy import Handoff, next_step
from agents.replies.attempt import attempt_reply
from agents.turns import Chat, Turn
from audit.trail import SYSTEM
from benchmarks.datasets import SETS, read_lines
from benchmarks.quality.corpora import Corpus
from benchmarks.report import table
from inbox.actions.intake import Incoming, Sender, receive_message
from inbox.models import Author, Channel, Citation, HandoffReason, Message
from tenants.actions import change_settings
from tenants.models import Site
from tenants.scope import tenant


def run(data: Path, *, ids: str, limit: int) -> None:
    corpora = [Corpus.load(data, name) for name in SETS[:3]]
    rows = [_answers(corpus, ids, limit) for corpus in corpora]
    mean = [fmean(column) for column in zip(*(row[1:] for row in rows), strict=True)]
    header = ["set", "questions answered rightly", "replies that are right"]
    table(f"Up to {limit} {ids} questions a set", header, [*rows, ["mean", *mean]])

    off_topic = read_lines(data / "off-topic-en.jsonl")[ids == "odd" :: 2]
    replies = [_ask(corpora[n % len(corpora)], line["text"]) for n, line in enumerate(off_topic)]
    print(f"\nOff-topic questions answered: {sum(map(bool, replies))} of {len(off_topic)}")

    header = ["file", "requests for a person caught", "false alarms"]
    table("Wishes for a person", header, [_wishes(data, language) for language in ("en", "pt")])


def _answers(corpus: Corpus, ids: str, limit: int) -> tuple[str, float, float]:
    queries = corpus.queries(ids, limit)
    replied = right = 0
    for query in queries:
        if reply := _ask(corpus, query.text):
            with tenant(corpus.organization.pk):
                first = Citation.objects.filter(message=reply).order_by("id")
                cited = first.values_list("document__external_id", flat=True).first()
            replied += 1
            right += cited in query.relevant
    return corpus.organization.slug, right / len(queries), right / replied


def _ask(corpus: Corpus, text: str) -> Message | None:
    organization = corpus.organization
    with tenant(organization.pk):
        change_settings(organization, {"inbox_debounce_ms": 0}, actor=SYSTEM)
        incoming = Incoming(Sender(Channel.API.value, uuid.uuid4().hex), text)
        question, _is_new = receive_message(
            organization, Site.objects.get(), incoming, actor=SYSTEM
        )
        attempt_reply(question.conversation_id)
        return Message.objects.filter(conversation=question.conversation, author=Author.AI).first()


def _wishes(data: Path, language: str) -> list[str]:
    """The decision comes before any search, so it is asked of the policy alone."""
    verdicts: dict[str, list[bool]] = {"human": [], "other": []}
    for line in read_lines(data / f"wants-human-{language}.jsonl"):
        step = next_step(Chat((Turn("customer", line["text"], pending=True),), "en"), [])
        is_wish = isinstance(step, Handoff) and step.reason == HandoffReason.CUSTOMER_REQUEST
        verdicts[line["label"]].append(is_wish)
    return [language, *(f"{sum(each)} of {len(each)}" for each in verdicts.values())]
