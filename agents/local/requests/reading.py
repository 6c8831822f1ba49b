"""What the customer asks of a tool, over as many messages as it takes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile

from django.conf import settings
from django.utils import translation

from agents.local import templates
from agents.local.burst import Burst
from agents.local.intents import ASKING, COURTESIES, MAX_CHARACTERS, SEARCHABLE, Intent, Remark
from agents.local.remarks import read_remarks
from agents.local.requests.recognition import Examples, recognise
from agents.local.requests.values import takes_any_word, values_in
from agents.local.topics import separate_questions
from agents.models import Tool
from agents.tools.arguments import asked_for
from agents.tools.wording import asking_to_sign_in, not_found
from agents.turns import Chat
from tenants.lib.text import fold

EXCHANGES_READ = 6
SHORTEST_QUESTION = 2  # in words
MOST_LOOK_UPS = 3
MOST_TIMES_ASKED = 2
# "é o 48213" and "the number is 48213" only give a value. More words ask something else.
FILLER = re.compile(
    r"\b(?:e|eh|o|a|do|da|de|no|n|num|numero|codigo|pedido|compra|meu|minha|esse|este|aqui|ta|esta"
    r"|acho|que|ops|opa|desculpa|errei|na|verdade|certo|correto|achei|segue|sim|ok|por|favor|pfv"
    r"|outro|tambem|tb|obrigad[ao]|and|the|it|its|is|s|my|order|number|code|here|this|that|one|i"
    r"|think|oops|sorry|meant|actually|right|found|yes|sure|please|what|how|about|other|also"
    r"|thanks)\b"
)
CANNOT_SAY = re.compile(
    r"\b(?:(?:nao|n) (?:\w+ )?(?:sei|tenho|lembro|acho|achei|encontr\w+|recebi)|perdi|esqueci"
    r"|(?:don.?t|do not|can.?t|cannot|didn.?t) (?:know|have|remember|find|get)|lost|forgot|no idea)"
)
TAKES_IT_BACK = re.compile(r"^(?:nao|no|deixa|esquece|never ?mind|forget it)\W*(?:\w+\W*){0,2}$")
SIGNED_IN = re.compile(r"\b(?:pronto|feito|entrei|loguei|logad[oa]|login|done|signed|logged)\b")
ANOTHER = re.compile(r"\b(?:outr[oa]|other|another)\b")


@dataclass(frozen=True)
class Request:
    tool: Tool
    # For each parameter, the values given. Several are a choice, or several look-ups.
    values: dict[str, list[str]] = field(default_factory=dict)
    rest: str = ""  # another question in the same burst
    times_asked: int = 0  # for the first value that is missing

    @property
    def missing(self) -> list[dict[str, str]]:
        most = 1 if self.tool.writes or len(self.values) > 1 else MOST_LOOK_UPS
        given = {name for name, values in self.values.items() if 0 < len(values) <= most}
        return [each for each in asked_for(self.tool) if each["name"] not in given]


def usable(tools: Sequence[Tool]) -> list[Tool]:
    """It cannot word a look-up's result without a template."""
    return [tool for tool in tools if tool.examples and (tool.writes or tool.reply_template)]


def read_request(chat: Chat, burst: Burst, tools: Sequence[Tool]) -> Request | None:
    """Follows the recent exchanges from the oldest, since each may go on with the one before."""
    # The operator has seen it and chosen not to act, so asking again would bounce it back.
    tools = [tool for tool in tools if not (burst.handed_back and tool.writes)]
    request: Request | None = None
    earlier: Request | None = None
    for said, texts in _exchanges(chat) if tools else ():
        remarks = read_remarks(texts)
        request = _new_request(texts, remarks, tools, earlier)
        if earlier and (request is None or request.tool == earlier.tool):
            request = _going_on(earlier, said, texts, remarks) or request
        if request or any(remark.intent in ASKING for remark in remarks):
            earlier = request
    return request


def _exchanges(chat: Chat) -> list[tuple[str, list[str]]]:
    """What the AI said and what the customer then wrote, since a person last had the chat."""
    answered = [turn for turn in chat.turns if not turn.pending]
    ours = [*takewhile(lambda turn: turn.author in ("ai", "customer"), reversed(answered))][::-1]
    exchanges, said = [], ""
    for author, turns in groupby(ours, lambda turn: turn.author):
        texts = [turn.text for turn in turns]
        if author == "customer":
            exchanges.append((said, texts))
        said = texts[-1] if author == "ai" else ""
    return [*exchanges, (said, list(chat.pending))][-EXCHANGES_READ:]


def _new_request(
    texts: list[str], remarks: list[Remark], tools: Sequence[Tool], earlier: Request | None
) -> Request | None:
    examples = [Examples(tool.name, tuple(tool.examples), tool.writes) for tool in tools]
    # With a code in it, a question is easily taken for a mere detail.
    said = [
        replace(each, intent=Intent.QUESTION) if _is_a_question(each) else each for each in remarks
    ]
    topics = separate_questions([each for each in said if each.intent in SEARCHABLE])
    # Read whole if it can be: "it came, thanks" and "not cancelling" turn the rest around.
    whole = " ".join(texts)
    if not topics and not re.search(r"\d", whole):  # only small talk
        return None
    if len(whole) > MAX_CHARACTERS:  # a letter, of which only the start would be read
        topics = [each.text for each in said if each.intent in SEARCHABLE]
    elif sum(map(_stands_alone, topics)) < 2:
        topics = [whole]
    names = [recognise(topic, examples) for topic in topics]
    tool = next((tool for name in names for tool in tools if tool.name == name), None)
    if tool is None:
        return None
    others = [topic for topic, name in zip(topics, names, strict=True) if name != tool.name]
    rest = " ".join(topic for topic in others if _stands_alone(topic))
    own = " ".join(topic for topic in topics if topic not in rest) if rest else whole
    values = _values(tool, own)
    if earlier and not tool.writes and not ANOTHER.search(fold(own)) and not re.search(r"\d", own):
        values = {name: found or earlier.values.get(name, []) for name, found in values.items()}
    return Request(tool, values, rest)


def _is_a_question(remark: Remark) -> bool:
    return remark.intent is Intent.DETAIL and "?" in remark.text


def _stands_alone(topic: str) -> bool:
    """Unlike "já saiu?", which asks the same again."""
    return "?" in topic and len(topic.split()) > SHORTEST_QUESTION


def _going_on(
    earlier: Request, said: str, texts: list[str], remarks: list[Remark]
) -> Request | None:
    """The value that was asked for, a corrected one, or the same look-up for another."""
    text, tool = " ".join(texts), earlier.tool
    given = {name: values for name, values in _values(tool, text).items() if values}
    wanted = next(iter(earlier.missing), None)
    was_asked = wanted is not None and _says(said, lambda: templates.asking_for(wanted))
    is_small_talk = all(each.intent in COURTESIES | {Intent.LEAD_IN} for each in remarks)
    if wanted and was_asked and takes_any_word(wanted["pattern"]) and wanted["name"] not in given:
        if "?" in text or is_small_talk or TAKES_IT_BACK.search(fold(text)):
            return None
        given = {wanted["name"]: [text]}
    # Whatever they say beside a value that was just asked for, a look-up does no harm.
    elif given and not (_only_gives(text, given) or (was_asked and not tool.writes)):
        return None
    if given and (wanted or not tool.writes or _was_not_found(earlier, said)):
        return Request(tool, earlier.values | given)
    if _says(said, asking_to_sign_in) and (SIGNED_IN.search(fold(text))):
        return replace(earlier, rest="")
    # They tried to answer: with a value of the wrong form, or by saying that they have none.
    if was_asked and CANNOT_SAY.search(fold(text)):
        return replace(earlier, rest="", times_asked=MOST_TIMES_ASKED)
    if was_asked and re.search(r"\d", text) and len(_other_words(text)) <= 1:
        return replace(earlier, rest="", times_asked=earlier.times_asked + 1)
    return None


def _values(tool: Tool, text: str) -> dict[str, list[str]]:
    return {
        each["name"]: values_in(text, each["pattern"], named=" ".join(each.values()))
        for each in asked_for(tool)
    }


def _only_gives(text: str, given: dict[str, list[str]]) -> bool:
    value_words = {word for values in given.values() for word in _other_words(" ".join(values))}
    return set(_other_words(text)) <= value_words


def _other_words(text: str) -> list[str]:
    return re.findall(r"\b[^\W\d_]{2,}\b", FILLER.sub(" ", fold(text)))


def _was_not_found(earlier: Request, said: str) -> bool:
    values = [value for each in earlier.values.values() for value in each]
    return _says(said, lambda: not_found(values))


def _says(said: str, sentence: Callable[[], str]) -> bool:
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            if " ".join(sentence().split()) in " ".join(said.split()):
                return True
    return False
