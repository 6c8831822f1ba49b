from playwright.sync_api import expect

from tests.api import eventually

GAPS = "/admin/agents/gap/"
CUSTOMER = {"external_id": "first", "name": "Zelda Example", "email": "zelda@example.com"}
ANSWER = "We wrap any order as a gift for $3. Tick the gift wrap box at checkout."


def open_conversation(page, id):
    page.locator(f"#row-{id}").click()
    return page.get_by_label("Your message")


def next_answer(shop, question, contact):
    id = shop.say(question, contact)
    return eventually(lambda: shop.messages(id, "ai"))[0]


def test_a_handoff_becomes_an_article_that_answers_the_next_customer(page, shop):
    id = shop.say("Hi! Do you offer gift wrapping?", CUSTOMER)
    assert eventually(lambda: shop.conversation(id)["handoff"])["reason"] == "NO_ANSWER"
    box = open_conversation(page, id)
    box.fill(f"Hi Zelda! {ANSWER}")
    box.press("Control+Enter")
    expect(page.locator(".from-operator")).to_contain_text(ANSWER)
    eventually(lambda: shop.messages(id, "operator"))

    gap = page.get_by_role("link", name="Do you offer gift wrapping?")
    eventually(lambda: page.goto(GAPS) and gap.count())
    gap.click()
    expect(page.get_by_label("Text", exact=True)).to_have_value(ANSWER)
    assert shop.get("documents")["results"] == []
    page.get_by_role("button", name="Publish and test").click()
    expect(page.locator("#outcome")).to_contain_text("The AI answers it")
    page.get_by_role("link", name="Open the test case").click()
    expect(page.get_by_label("Conversation so far")).to_have_value("Do you offer gift wrapping?")

    answer = next_answer(shop, "Can I have my order wrapped as a present?", "second")
    (article,) = shop.get("documents")["results"]
    assert [citation["document_id"] for citation in answer["citations"]] == [article["id"]]
    page.goto(f"/inbox/{answer['conversation_id']}/")
    expect(page.locator(".from-ai")).to_contain_text("for $3")


def test_a_wrong_answer_is_corrected_at_its_source(page, shop):
    shop.learn("Gift wrapping", ANSWER)
    next_answer(shop, "Do you offer gift wrapping?", CUSTOMER)
    id = next_answer(shop, "How much is gift wrapping?", "second")["conversation_id"]
    page.goto(f"/inbox/{id}/")
    page.locator(".from-ai").get_by_role("button", name="Mark as wrong").click()
    expect(page.locator(".others")).to_contain_text(CUSTOMER["name"])
    assert shop.conversation(id)["owner"] == "human"

    page.get_by_label("Text", exact=True).fill(ANSWER.replace("$3", "$4"))
    page.get_by_role("button", name="Publish the correction").click()
    expect(page.locator("#outcome")).to_contain_text("The AI now answers from the article")
    page.get_by_role("link", name="Back to the conversation").click()
    expect(page.locator(".from-ai")).to_contain_text("Marked as wrong")
    assert "$4" in next_answer(shop, "How much is gift wrapping?", "third")["text"]
