"""An operator's daily habits, on a laptop and on a phone."""

import re
from datetime import date

import pytest
from playwright.sync_api import expect

from tests.browser.operating import log_in, open_conversation, serious_findings

SCREENS = {
    "laptop": {"viewport": {"width": 1366, "height": 650}},
    "phone": {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True},
}


@pytest.fixture(params=SCREENS)
def page(request, new_page, shop):
    shop.configure(agent_mode="off")
    page = log_in(new_page(**SCREENS[request.param]), shop.email, shop.password)
    page.is_phone = request.param == "phone"
    return page


def check_look(page):
    assert serious_findings(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_a_filtered_list_is_kept_and_a_conversation_is_left_unread(page, shop):
    shop.post("rules", name="r", when="created", then={"add_labels": ["Troca"]})
    id = shop.say("oi", {"external_id": "ana", "attributes": {f"a{n}": n for n in range(20)}})
    days = page.get_by_label("Filter by the date of the last message")
    days.select_option("days")
    page.get_by_label("Last day").fill(str(date(2020, 1, 1)))
    expect(page.get_by_text("Nothing here passes these filters.")).to_be_visible()
    days.select_option("7d")
    expect(page.locator(".row")).to_have_count(1)
    page.get_by_text("Save view").click()
    page.get_by_label("The view’s name").fill("This week")
    check_look(page)
    page.keyboard.press("Enter")
    expect(page).to_have_title(re.compile("This week"))
    page.get_by_role("link", name="Resolved").click()
    expect(days).to_have_value("")
    page.get_by_role("searchbox").press("Enter")
    expect(page.get_by_role("searchbox")).not_to_be_focused()  # so that J opens a result
    page.get_by_role("link", name="This week").click()
    expect(days).to_have_value("7d")

    open_conversation(page, id)
    expect(page.locator("#thread-header").get_by_text("Troca")).to_be_in_viewport(ratio=1)
    if not page.is_phone:
        for control in "#choose-assignee", "#add-label":
            expect(page.locator(control)).to_be_in_viewport(ratio=1)
    expect(page.locator(".unread-count")).to_have_count(0)
    page.locator("#more").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the transcript").click()
    assert "    oi\n" in download.value.path().read_text()
    page.locator("#more").click()
    page.get_by_role("button", name="Mark as unread").click()
    expect(page.locator("#thread")).to_have_count(0)
    expect(page.locator(".unread-count")).to_be_visible()

    page.get_by_text("Edit view").click()
    page.get_by_role("button", name="Delete view").click()
    expect(page.get_by_role("link", name="This week")).to_have_count(0)


def test_a_reply_is_made_of_a_saved_reply_its_file_a_quote_and_an_emoji(page, shop):
    id = shop.say("Cadê meu pedido?", {"external_id": "ana", "name": "Ana Lima"})
    page.goto("/inbox/saved-replies/")
    page.get_by_label("Shortcut").fill("saiu")
    page.get_by_label("Text").fill("{first_name}, o {pedido} chega {dia}.")
    page.get_by_label("File").set_input_files(
        {"name": "nota.txt", "mimeType": "text/plain", "buffer": b"nota"}
    )
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Type /saiu to use it")).to_be_visible()
    check_look(page)

    page.goto(f"/inbox/{id}/")
    box, sent = page.get_by_label("Your message"), page.locator(".from-operator")
    if not page.is_phone:
        page.get_by_label("Enter sends").check()
    page.locator(".from-customer summary").click()
    page.get_by_role("button", name="Quote", exact=True).click()
    page.reload()
    expect(page.locator("#quoting")).to_have_text("Cadê meu pedido?")
    box.press_sequentially("/saiu\n")  # quicker than the list
    expect(box).to_have_value("Ana, o {pedido} chega {dia}.")
    page.keyboard.type("77")
    page.locator("#send").click()
    expect(page.locator("#problem")).to_have_text("Fill in {dia} before sending.")
    page.errors[:] = [line for line in page.errors if "400" not in str(line)]  # that refusal
    page.keyboard.type("hoje")
    page.keyboard.press("End")
    page.get_by_role("button", name="Emoji").click()
    page.get_by_label("Search for an emoji").fill("caminhao de")
    expect(page.locator("#emoji button")).to_have_count(1)
    check_look(page)
    page.get_by_role("button", name="delivery truck").click()
    page.keyboard.press("Enter" if page.is_phone else "Shift+Enter")
    page.keyboard.type("Até!\n")
    if page.is_phone:
        page.locator("#send").click()

    expect(sent.locator(".quote")).to_have_text("Cadê meu pedido?")
    expect(page.locator("#quoting")).to_be_hidden()
    (reply,) = shop.messages(id, "operator")
    assert reply["text"] == "Ana, o 77 chega hoje.🚚\nAté!"
    assert [each["name"] for each in reply["attachments"]] == ["nota.txt"]
    page.locator("#more").click()
    page.get_by_role("button", name="Attach the transcript").click()
    page.locator("#send").click()
    expect(sent.last).to_contain_text(f"conversation-{id}.txt")
