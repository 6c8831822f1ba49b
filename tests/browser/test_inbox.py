from playwright.sync_api import expect

from tests.api import DELIVERY

QUESTION = "qual o prazo de entrega?"


def open_conversation(page, id):
    page.locator(f"#row-{id}").click()
    page.wait_for_selector(f"#thread[data-conversation='{id}']")
    return page.get_by_label("Your message")


def test_an_answer_a_handoff_and_a_reply_all_happen_live(page, shop):
    shop.learn(*DELIVERY)
    page.evaluate("window.neverReloaded = true")

    id = shop.say(QUESTION)
    box = open_conversation(page, id)
    answer = page.locator(".from-ai")
    expect(answer).to_contain_text("5 dias úteis")
    answer.get_by_text("1 source").click()
    expect(answer.locator("cite")).to_have_text(DELIVERY[0])
    answer.get_by_text("What the AI did").click()
    expect(answer.locator(".trace")).to_be_visible()

    box.fill("Oi, aqui é")
    shop.say("me passa pra uma pessoa")
    expect(page.locator(".handoff")).to_contain_text("Asked for a person")
    expect(page.locator("#queue-needs-person .count")).to_have_text("1")
    page.keyboard.type(" a Bia.")
    page.keyboard.press("Control+Enter")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".from-operator")).to_contain_text("Oi, aqui é a Bia.")
    expect(box).to_have_value("")

    page.get_by_role("button", name="Hand back to the AI").click()
    expect(page.locator(".activity").last).to_contain_text("Handed back to the AI")
    expect(page.locator(".handoff")).to_have_count(0)
    expect(page.locator("[data-message]")).to_have_count(len(shop.messages(id)))
    assert len(shop.messages(id, "operator")) == 1
    assert shop.conversation(id)["owner"] == "ai"
    assert page.evaluate("window.neverReloaded")


def test_drafts_come_and_go_without_costing_the_operator_a_word(page, shop):
    shop.configure(agent_mode="draft")
    shop.learn(*DELIVERY)
    id = shop.say("oi")
    box, draft = open_conversation(page, id), page.locator("#draft-text")
    box.fill("Mine.")
    draft.fill("Edited.")

    shop.say(QUESTION)
    expect(draft).to_contain_text("5 dias úteis")
    expect(box).to_have_value("Mine.\n\nEdited.")

    draft.fill("São 5 dias.")
    page.reload()
    expect(draft).to_have_value("São 5 dias.")
    page.get_by_role("button", name="Send draft").click()
    expect(page.locator(".from-operator")).to_contain_text("São 5 dias.")
    expect(draft).to_have_count(0)
    expect(box).to_have_value("Mine.\n\nEdited.")


def test_back_returns_to_the_conversation_and_its_unsent_note(page, shop):
    first, second = shop.say("oi", "ana"), shop.say("bom dia", "bia")
    box = open_conversation(page, first)
    page.get_by_label("Private note").check()
    box.fill("Half a thought")
    expect(open_conversation(page, second)).to_have_value("")

    page.go_back()
    expect(page.locator(".from-customer .bubble")).to_have_text("oi")
    expect(box).to_have_value("Half a thought")
    expect(page.get_by_label("Private note")).to_be_checked()


def test_a_flood_is_followed_only_from_the_bottom(page, shop):
    shop.configure(agent_mode="off")
    open_conversation(page, shop.say("first"))
    for number in range(40):
        shop.say(f"line {number}")
    lines = page.locator(".from-customer")
    expect(lines).to_have_count(41)
    expect(lines.last).to_be_in_viewport()

    lines.first.scroll_into_view_if_needed()
    place = lines.first.bounding_box()
    shop.say("last")
    expect(lines).to_have_count(42)
    assert abs(lines.first.bounding_box()["y"] - place["y"]) < 2
    page.get_by_role("button", name="New messages").click()
    expect(lines.last).to_be_in_viewport()


def test_a_lost_connection_is_announced_and_caught_up_on(page, shop):
    sockets = []
    # These sockets never reach the server, so only catching up can bring the message.
    page.route_web_socket("**/ws/inbox/", lambda socket: sockets.append(socket))
    page.reload()
    page.wait_for_selector("body[data-live=true]")
    id = shop.say("oi")

    sockets[0].close()
    page.wait_for_function("!document.getElementById('offline').hidden")
    expect(page.get_by_text("Connection lost")).to_be_hidden()
    expect(page.locator(f"#row-{id}")).to_be_visible()
