"""What the customer asks of a tool, over as many messages as it takes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from agents.local.burst import Burst
from agents.local.intents import ASKING, MAX_CHARACTERS, SEARCHABLE, Intent, Remark
from agents.local.remarks import read_remarks
from agents.local.requests.following import going_on
from agents.local.requests.plainness import says_only
from agents.local.requests.recognition import Examples, recognise
from agents.local.requests.request import Request
from agents.local.requests.values import values_for
from agents.local.topics import separate_questions
from agents.models import Tool
from agents.tools.arguments import asked_for
from agents.turns import Chat
from tenants.lib.text import fold

EXCHANGES_READ = 6
SHORTEST_QUESTION = 2  # in words
ANOTHER = re.compile(r"\b(?:outr[oa]|other|another)\b")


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
            request = going_on(earlier, said, " ".join(texts), remarks) or request
        if request and earlier and request.missing and request.missing[0] in earlier.missing[:1]:
            times_asked = max(request.times_asked, earlier.times_asked + 1)
            request = replace(request, times_asked=times_asked)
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
    given = values_for(asked_for(tool), own)
    values = {each["name"]: given.get(each["name"], []) for each in asked_for(tool)}
    if earlier and not tool.writes and not ANOTHER.search(fold(own)) and not re.search(r"\d", own):
        values = {name: found or earlier.values.get(name, []) for name, found in values.items()}
    request = Request(tool, values, rest)
    return replace(request, is_certain=says_only(whole, tool.examples, request.all_values))


def _is_a_question(remark: Remark) -> bool:
    return remark.intent is Intent.DETAIL and "?" in remark.text


def _stands_alone(topic: str) -> bool:
    """Unlike "já saiu?", which asks the same again."""
    return "?" in topic and len(topic.split()) > SHORTEST_QUESTION
