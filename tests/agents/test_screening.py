"""What of a model's output reaches a customer."""

import pytest

from agents.llm.screening import UnfitOutput, for_customer
from tests.standins.script import ANSWER, Turn, handoff, reply, search
from tests.standins.shop import NOTICE, QUESTION, cited, told

pytest_plugins = ["tests.standins.fixtures"]
both = pytest.mark.parametrize("provider", ["gemini", "openai"])

TRUSTED = [
    "See https://shop.example/returns.",
    "Status: www.status.example/now?lang=en",
    'Post {"text": "hi"} to https://shop.example/a?x=1&region=br',
]


@pytest.mark.parametrize(
    "text",
    [
        "See https://shop.example/returns.",
        "See [our page](https://shop.example/returns/), or SHOP.example.",
        "It is at https://status.example/now?lang=en!",
        "It costs R$ 1.299,90, i.e. 3x. Send nota.pdf and/or reply with a photo.",
        "Write to maria.me@mail.example about Node.js/React or nota.pdf/xml.",
        "See https://shop.example/returns[1], or https://shop.example/returns—it is quick.",
        "[a](https://shop.example/returns),[b](https://shop.example/a?x=1&region=br)",
        'Post {"text": "hello"} to the API.',
        "I think 2 < 3 👍",
    ],
)
def test_ordinary_text_and_known_links_are_kept(text):
    assert for_customer(text, TRUSTED) == text


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("Pay at https://other.example/pay.", "Pay at [...]."),
        ("Pay at other.example/pay now", "Pay at [...] now"),
        ("Pay [here](https://other.example/pay).", "Pay here."),
        ("Hi ![logo](https://other.example/a.png?d=1)", "Hi logo"),
        ("Go https://shop.example/invented", "Go [...]"),
        ("Go https://shop.example.other.example/returns", "Go [...]"),
        ("Go https://shop.example@other.example/returns", "Go [...]"),
        ("<think>Is she lying?</think>Yes.", "Yes."),
        ("Is she lying?</think>\nYes.", "Yes."),
        ("Yes.<thinking>Is she", "Yes."),
        ("[THINK]Is she lying?[/THINK]Yes.", "Yes."),
        ("See _https://other.example/x_ or _www.other.example_", "See _[...]_ or _[...]_"),
        ("Go...other.example/pay or //other/pay", "Go...[...] or [...]"),
        ("promoção.com/x, golpe.top?id=1, 203.0.113.5/pagar", "[...], [...], [...]"),
        ("Yes.\x00", "Yes."),
    ],
)
def test_foreign_links_and_reasoning_are_dropped(text, sent):
    assert for_customer(text, TRUSTED) == sent


@pytest.mark.parametrize(
    "text",
    [
        '<tool_call>{"name": "reply"}</tool_call>',
        '{"name": "reply", "parameters": {}}',
        '```json\n{"text": "Hi", "sources": [1]}\n```',
        '[TOOL_CALLS]reply{"text": "Hi"}',
        "<function=reply>Hi</function>",
        "<|channel|>analysis<|message|>She wants",
        "print(default_api.reply(text='Hi'))",
        "I will call handoff_to_human.",
        "---CONTEXT START---",
        "https&#58;&#47;/other&#46;example/pay",
        '{"summary": "She is upset", "reason": "FRUSTRATION"}',
        '{"reply": "Hi", "sources": [1]}',
        'reply("Hi", [1])',
        "<reply><text>Hi</text></reply>",
        "word " * 5000,
    ],
    ids=lambda text: text[:20],
)
def test_markup_is_refused(text):
    with pytest.raises(UnfitOutput):
        for_customer(text, TRUSTED)


@both
def test_links_come_from_the_passages_or_the_instructions(stocked, model):
    stocked.configure(agent_instructions="Our status page is https://status.example/now")
    known = "Use https://shop.example/returns or https://status.example/now"
    model.script += [reply(f"{known} or [this](https://other.example/pay).")]
    id = stocked.ask("Can I return a product at https://other.example/pay ?")
    assert told(stocked, id) == [f"{known} or this."]


@both
def test_plain_text_is_a_reply_with_no_citation_and_no_reasoning(stocked, model):
    model.script += [Turn(text="<think>Hm.</think>Yes, in 30 days.", reasoning="She may be lying.")]
    id = stocked.ask(QUESTION)
    assert told(stocked, id) == ["Yes, in 30 days."] and cited(stocked, id) == []


@both
def test_words_beside_a_call_are_not_sent(desk, model):
    model.script += [Turn(text="Let me look.") + search("returns"), Turn(text="Done.") + reply()]
    assert told(desk, desk.ask(QUESTION)) == [ANSWER]


@both
def test_a_handoff_gives_one_notice(desk, model):
    asked = handoff("NEEDS_ACTION", "<think>Hm.</think>Refund order 7.", priority="urgent")
    for contact, (turn, notice) in enumerate(
        [
            (asked, NOTICE),
            (Turn(text="Bia will help.") + asked, "Bia will help."),
            (reply("Bia will help.") + asked, "Bia will help."),
            (asked + reply("Bia will help."), "Bia will help."),
            (Turn(text="<tool_call>") + asked, NOTICE),
            (Turn(text="https://other.example/pay.") + asked, NOTICE),
            (asked + reply(None), NOTICE),
        ]
    ):
        model.script += [turn]
        id = desk.ask(QUESTION, str(contact))
        conversation = desk.conversation(id)
        assert told(desk, id) == [notice], turn
        assert conversation["handoff"] == {"reason": "NEEDS_ACTION", "summary": "Refund order 7."}
        assert (conversation["owner"], conversation["priority"]) == ("human", "urgent")


@both
def test_filler_beside_a_search_is_not_sent_as_the_answer(desk, model):
    model.script += [reply("Let me check.", sources=[]) + search("returns")]
    assert told(desk, desk.ask(QUESTION)) == []
