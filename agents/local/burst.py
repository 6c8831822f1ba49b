"""What the customer's unanswered messages amount to."""

from dataclasses import dataclass
from functools import lru_cache

from agents.local.follow_ups import leans_on_earlier, points_at_the_page, taken_over
from agents.local.incidents import is_complaint, is_incident
from agents.local.intents import ASKING, ESCALATING, MIN_SCORE, SEARCHABLE, Intent, Remark, classify
from agents.local.picks import answers_offer
from agents.local.remarks import read_remarks
from agents.turns import Chat, Turn

MAX_QUERY_CHARACTERS = 500
EARLIER_MESSAGES = 5


@dataclass(frozen=True)
class Burst:
    remarks: tuple[Remark, ...]
    # The earlier question that this burst continues, as "e para o Nordeste?" does.
    antecedent: str
    # An operator saw all of it and handed the conversation back.
    handed_back: bool
    # What the page that they write from is about. If they point at it, it is the antecedent too.
    page: str = ""

    @property
    def points_at_the_page(self) -> bool:
        return bool(self.page) and self.antecedent == self.page

    def has(self, intent: Intent) -> bool:
        return any(remark.intent is intent for remark in self.remarks)

    @property
    def searchable(self) -> list[Remark]:
        return [remark for remark in self.remarks if remark.intent in SEARCHABLE]

    @property
    def question(self) -> str:
        """The burst without its small talk."""
        return join(self.searchable)

    @property
    def only_declines_a_person(self) -> bool:
        """As in "não precisa chamar ninguém, era só curiosidade"."""
        asks = any(r.intent in ASKING and r.score >= MIN_SCORE for r in self.searchable)
        return self.has(Intent.NO_PERSON) and not asks and "?" not in self.question

    @property
    def reports_incident(self) -> bool:
        return any(map(is_incident, self.searchable)) or is_complaint(self.question)

    @property
    def wants_person(self) -> bool:
        """The customer may change their mind, so their last word on it counts."""
        wishes = [r.intent for r in self.remarks if r.intent in (Intent.PERSON, Intent.NO_PERSON)]
        return wishes[-1:] == [Intent.PERSON]


# Every step of a run reads the same chat.
@lru_cache(maxsize=16)
def read_burst(chat: Chat) -> Burst:
    handoffs = [index for index, turn in enumerate(chat.turns) if turn.author == "handoff"]
    start = max(handoffs, default=0)
    seen, unseen = _pending(chat.turns[:start]), _pending(chat.turns[start:])
    remarks = [remark for remark in _read(seen) if remark.intent not in ESCALATING]
    remarks += _read(unseen)
    said = [remark for remark in remarks if remark.intent in SEARCHABLE]
    earlier = last_question(chat) if said and not any(map(_stands_alone, said)) else ""
    page = chat.page.subject if chat.page else ""
    if page and points_at_the_page(chat, join(said), earlier):
        antecedent = page
    else:
        antecedent = earlier and taken_over(chat, earlier, said[0].text)
    return Burst(
        remarks=tuple(remarks),
        antecedent=antecedent,
        handed_back=bool(seen) and not unseen,
        page=page,
    )


def last_question(chat: Chat) -> str:
    earlier = [
        turn.text
        for before, turn in zip((None, *chat.turns), chat.turns, strict=False)
        if turn.author == "customer"
        and not turn.pending
        and not (before and answers_offer(turn.text, before.choices))
    ]
    for text in reversed(earlier[-EARLIER_MESSAGES:]):
        if asked := [remark for remark in read_remarks([text]) if _stands_alone(remark)]:
            return join(asked[-1:])
    return ""


def join(remarks: list[Remark]) -> str:
    """One query. When there is too much, background gives way to what is asked."""
    if sum(len(remark.text) + 1 for remark in remarks) > MAX_QUERY_CHARACTERS:
        remarks = sorted(remarks, key=lambda r: ("?" not in r.text, r.intent not in ASKING))
    return " ".join(remark.text for remark in remarks)[:MAX_QUERY_CHARACTERS].strip(" ,;")


def _stands_alone(remark: Remark) -> bool:
    return remark.intent in ASKING and not leans_on_earlier(remark.text)


def _pending(turns: tuple[Turn, ...]) -> list[str]:
    return [turn.text for turn in turns if turn.pending]


def _read(messages: list[str]) -> list[Remark]:
    remarks = read_remarks(messages)
    fragments = [remark for remark in remarks if remark.intent in SEARCHABLE]
    if len(fragments) > 1:
        # "quero falar" and "com alguém" only ask for a person when put together.
        remarks += [whole for whole in classify([join(fragments)]) if whole.intent is Intent.PERSON]
    return remarks
