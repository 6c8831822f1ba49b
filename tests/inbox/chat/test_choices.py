import re

from tests.inbox.offers import LABELS, LEAD_IN, offer


def test_choices_are_buttons_in_the_offers_language_and_are_listed_once(acme, visitor):
    labels = ['<img src=x> "a"', "**Pix** [b](https://example.com)"]
    offer(acme.organization.pk, visitor.say("oi"), labels)
    html = visitor.look()["messages"][-1]["html"]

    assert re.findall(r'<button[^>]* value="(.*?)"', html) == [
        "&lt;img src=x&gt; &quot;a&quot;",
        labels[1],
        "None of these",
    ]
    assert LEAD_IN in html and 'lang="en"' in html
    assert not re.search(r"<(img|strong|a|ol)\b|its number", html)


def test_an_offer_is_open_until_anything_else_happens(acme, visitor):
    id = visitor.say("oi")

    def post(*actions):
        return lambda: [acme.post(f"conversations/{id}/{action}") for action in actions]

    for happening in (
        lambda: visitor.say(LABELS[0]),
        post("resolve"),
        post("take-over", "hand-back"),
        post("take-over"),
    ):
        visitor.say("e aquilo?")
        offer(acme.organization.pk, id)
        acme.post(f"conversations/{id}/messages", text="a note", private=True)
        page = visitor.look()
        assert page["offer"] == page["messages"][-1]["id"]
        happening()
        assert visitor.look()["offer"] is None
