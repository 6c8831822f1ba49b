"""An answer links to the web page that it came from."""

from html import escape

from tests.inbox.chat.visitor import Visitor
from tests.inbox.web_pages import PAGE, QUESTION, learn_page

LINK = f'href="{escape(PAGE)}"'


def test_the_api_the_inbox_and_the_chat_link_to_the_page_while_it_is_there(acme):
    acme.configure(chat_enabled=True)
    document, visitor = learn_page(acme), Visitor()
    acme.run_agent(id := visitor.say(QUESTION))

    assert acme.messages(id, "ai")[0]["citations"][0]["url"] == PAGE
    assert acme.post(f"conversations/{id}/suggest")["citations"][0]["url"] == PAGE
    assert acme.query(QUESTION, answer=False)["sources"][0]["url"] == PAGE
    assert LINK in acme.browser().get(f"/inbox/{id}/").text
    assert LINK in visitor.look()["messages"][-1]["html"]

    acme.patch(f"documents/{document}", classification="internal")
    assert LINK not in visitor.look()["messages"][-1]["html"]
    acme.ok("DELETE", f"documents/{document}")
    assert acme.messages(id, "ai")[0]["citations"][0]["url"] is None
