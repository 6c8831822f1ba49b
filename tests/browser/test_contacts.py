"""Editing a contact beside a live conversation, and signing in to the embedded chat."""

from playwright.sync_api import expect

from tests.browser.operating import open_conversation, serious_findings
from tests.browser.test_chat import bubbles, type_in
from tests.inbox.contacts.people import ANA, contact_of, token_for


def test_a_live_update_leaves_the_contacts_form_alone(shop, page):
    shop.configure(agent_mode="off")
    id = shop.say("hello", ANA)
    page.set_viewport_size({"width": 1500, "height": 800})
    open_conversation(page, id)
    page.get_by_role("button", name="Edit contact").dblclick()
    name = page.locator("#contact-name")
    name.fill("Ana Souza")
    shop.say("my new address", ANA | {"email": "new@x.example"})
    expect(page.locator("#panel")).to_contain_text("new@x.example")
    expect(name).to_be_focused()
    assert serious_findings(page) == []
    name.press("Enter")
    expect(page.locator("#panel").get_by_role("link", name="Ana Souza")).to_be_visible()
    assert contact_of(shop, id)["email"] == "new@x.example"


def test_signing_in_and_out_of_the_embedded_chat(shop, visit, website):
    shop.configure(chat_enabled=True, agent_mode="off", chat_origins=[website])
    secret = shop.post("chat-secret")["secret"]
    page = visit(website, expected=["401"])
    chat = page.frame_locator("iframe")
    box, problem = chat.get_by_label("Your message"), chat.locator("#sign-in-problem")

    def identify(token):
        page.evaluate("token => Balcao.identify(token)", token)
        expect(chat.locator("body[data-ready]")).to_be_attached()

    page.get_by_role("button", name="Open the chat").click()
    type_in(chat, "where is my order?")
    expect(chat.locator("#messages .bubble")).to_have_count(1)
    box.fill("half typed")
    identify(None)
    identify(token_for(secret, seconds=-5))
    expect(problem).to_contain_text("You can still write")
    identify(token_for(secret, name="Ana"))
    expect(bubbles(chat)).to_have_text(["where is my order?"])
    expect(box).to_have_value("half typed")
    (conversation,) = shop.get("conversations?contact=c1")["results"]
    shop.post(f"conversations/{conversation['id']}/messages", text="On its way")
    expect(bubbles(chat)).to_have_count(2)

    identify(token_for(secret, "c2"))
    expect(chat.locator("#welcome")).to_be_visible()
    expect(box).to_have_value("")
    identify(token_for(secret))
    expect(bubbles(chat)).to_have_count(2)

    secret = shop.post("chat-secret")["secret"]
    type_in(chat, "thanks")
    expect(problem).to_contain_text("Go on without signing in")
    expect(box).to_have_value("thanks")
    identify(token_for(secret))
    expect(problem).to_be_hidden()
    box.press("Enter")
    expect(chat.locator("#messages .bubble")).to_have_count(3)

    box.fill("a secret")
    page.evaluate("Balcao.logout()")
    expect(chat.locator("#welcome")).to_be_visible()
    expect(box).to_have_value("")
    expect(bubbles(chat)).to_have_count(0)
    assert "a secret" not in page.evaluate("JSON.stringify(localStorage)")
