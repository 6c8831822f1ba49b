"""What one attempt is given, and what it has gathered so far."""

import time
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from django.utils import translation

from agents.models import CallStatus, Tool
from agents.titles import without_private_title
from agents.tools.results import NEED_A_PERSON, Call, bounded
from agents.tools.toolbox import Toolbox
from agents.turns import Chat, Found, Source
from inbox.actions.ai import Choice, Handoff
from inbox.models import Citation
from retrieval.chunking import HEADING_SEPARATOR
from retrieval.search import Audience, Hit, SearchRequest, SearchResult, search
from tenants.models import Classification

PASSAGES_PER_SEARCH = 5
RUNNERS_UP = 10
# A runner-up is worth a look if its odds are at least this share of the minimum score's.
RUNNER_UP_ODDS = 0.08


@dataclass(frozen=True)
class Answer:
    text: str
    cited: tuple[Hit, ...] = ()
    choices: tuple[Choice, ...] = ()  # with these, it cites nothing
    # The document of the choice that the customer had just picked, and that this answers from.
    picked_document_id: int | None = None


Decision = Answer | Handoff


@dataclass(frozen=True)
class ShownFile:
    content: bytes = field(repr=False)
    content_type: str


class NeedsAPerson(Exception):
    """Ends the loop at a call that no model may talk its way past."""

    def __init__(self, call: Call) -> None:
        self.call = call


@dataclass
class Work:
    chat: Chat
    audience: Audience
    priority: str | None = None
    use_case: str = "chat"
    conversation_id: int | None = None
    rerank: bool | None = None
    toolbox: Toolbox = field(default_factory=Toolbox)
    shown_files: list[ShownFile] = field(default_factory=list)

    calls: list[Call] = field(default_factory=list)
    passages: list[Hit] = field(default_factory=list)  # passage number n is passages[n - 1]
    searches: list[Found] = field(default_factory=list)
    opening_context: str | None = None  # None until something has been searched for
    steps: list[dict[str, Any]] = field(default_factory=list)
    model_version: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: Decimal | None = None

    @property
    def results(self) -> list[str]:
        """What the shop has said for these messages."""
        return [bounded(call.result.text) for call in (*self.toolbox.earlier, *self.calls)]

    def search(self, query: str) -> str:
        """Returns the context for the model."""
        writes_text = self.audience.organization.model_profile.writes_text
        request = SearchRequest(
            query,
            self.audience,
            top_k=PASSAGES_PER_SEARCH,
            rerank=self.rerank,
            priority=self.priority,
            use_case=self.use_case,
            conversation_id=self.conversation_id,
            first_number=len(self.passages) + 1,
            runners_up=0 if writes_text else RUNNERS_UP,
        )
        result = search(request)
        self.take(result)
        return result.context

    def take(self, result: SearchResult) -> None:
        min_score = self.audience.organization.rag_min_score
        floor = RUNNER_UP_ODDS * min_score / (RUNNER_UP_ODDS * min_score + 1 - min_score)
        hits = result.used + [hit for hit in result.runners_up if (hit.score or 0) >= floor]
        numbered = list(enumerate(hits, len(self.passages) + 1))
        self.passages += hits
        sources = [
            Source(
                number,
                hit.document_id,
                hit.title,
                hit.section,
                hit.text,
                hit.score or 0,
                is_public=hit.classification == Classification.PUBLIC,
                matched_question=hit.matched_question,
                logit=hit.logit,
            )
            for number, hit in ((n, without_private_title(each)) for n, each in numbered)
        ]
        used, measured = len(result.used), result.measured
        self.searches.append(
            Found(
                result.query,
                tuple(sources[:used]),
                tuple(sources[used:]),
                min_score,
                measured.rarities,
                measured.stand_ins,
            )
        )
        self.input_tokens += result.measured.provider_tokens
        if (cost := result.measured.provider_cost_usd) is not None:
            self.cost_usd = (self.cost_usd or 0) + cost
        self.steps.append(
            {
                "kind": "search",
                "query": result.query,
                "ms": round(result.latency_ms),
                "reranked": result.measured.reranked,
                "passages": [{"number": number, **vars(hit)} for number, hit in numbered],
            }
        )

    def use(self, tool: Tool, arguments: dict[str, Any]) -> Call:
        started = time.monotonic()
        with translation.override(self.audience.organization.language):
            call = self.toolbox.call(tool, arguments)
        self.calls.append(call)
        self.steps.append(
            {
                "kind": "tool",
                "tool": call.tool,
                "arguments": call.arguments,
                "customer": call.customer,
                "status": call.result.status.value,
                "result": bounded(call.result.text),
                "problem": call.result.problem,
                "ms": milliseconds_since(started),
            }
        )
        is_stranger = call.result.status == CallStatus.NOT_VERIFIED
        if call.result.status in NEED_A_PERSON or (is_stranger and not self.toolbox.can_sign_in):
            raise NeedsAPerson(call)
        return call

    def cite(self, numbers: list[int]) -> tuple[Hit, ...]:
        """Numbers that name no passage of this attempt are dropped."""
        known = [self.passages[n - 1] for n in numbers if 1 <= n <= len(self.passages)]
        return tuple({(hit.document_id, hit.text): hit for hit in known}.values())


def milliseconds_since(started: float) -> int:
    return round((time.monotonic() - started) * 1000)


def citations_of(answer: Answer) -> list[Citation]:
    return [
        Citation(
            document_id=hit.document_id,
            title=hit.title[:300],
            # Title, headings and text are shown together, so each is said once.
            section=HEADING_SEPARATOR.join(
                heading for heading in hit.section.split(HEADING_SEPARATOR) if heading != hit.title
            ),
            page=hit.page,
            passage=hit.text.removeprefix(hit.section).strip() or hit.text,
            classification=hit.classification,
        )
        for hit in answer.cited
    ]
