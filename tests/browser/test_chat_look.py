from playwright.sync_api import expect

from tests.api import eventually
from tests.browser.operating import log_in
from tests.browser.test_chat import PHONE, assert_accessible, bubbles, start

YELLOW = "rgb(255, 212, 0)"


def test_a_shop_dresses_its_chat_and_a_visitor_on_a_page_calls_a_person(shop, visit, website):
    shop.configure(chat_enabled=True, chat_origins=[website], inbox_debounce_ms=60_000)
    admin = log_in(
        visit("/inbox/", viewport={"width": 1366, "height": 900}), shop.email, shop.password
    )
    admin.goto("/admin/tenants/organization/")
    preview = admin.frame_locator("#chat-preview")
    admin.get_by_label("Pick a colour").fill("#ffd400")
    admin.get_by_label("Greeting").fill("Hi from the Yellow Shop")
    admin.get_by_label("The AI’s name").fill("Bia")
    admin.get_by_label("Privacy policy’s address").fill("https://shop.example/privacy")
    admin.get_by_label("Button’s corner").select_option("left")
    admin.locator("#id_logo").set_input_files("static/app/icon-192.png")
    expect(preview.get_by_text("Bia · AI assistant")).to_be_visible()
    expect(preview.locator("img.mark")).to_be_visible()
    expect(preview.locator(".sample-launcher.left")).to_have_css("background-color", YELLOW)
    admin.get_by_label("The AI’s name").press("Enter")
    eventually(lambda: shop.get("settings")["agent_name"])

    page = visit(f"{website}/kettle?token=secret")
    chat, launcher = page.frame_locator("iframe"), page.get_by_role("button", name="Open the chat")
    expect(launcher).to_have_css("background-color", YELLOW)
    assert launcher.bounding_box()["x"] == 20
    launcher.click()
    expect(chat.get_by_text("Hi from the Yellow Shop")).to_be_visible()
    assert_accessible(page)
    id = start(chat, shop)
    assert shop.conversation(id)["page"] == {"url": f"{website}/kettle", "title": "Shop"}

    page.set_viewport_size(PHONE["viewport"])
    chat.get_by_role("button", name="Talk to a person").dblclick()
    expect(chat.locator(".message.system")).to_have_count(1)
    expect(chat.get_by_role("button", name="Talk to a person")).to_be_hidden()
    assert len(shop.messages(id, "customer")) == 2
    assert_accessible(page)

    admin.goto(f"/inbox/{id}/")
    admin.remove_listener("dialog", admin.note_dialog)
    admin.once("dialog", lambda question: question.accept())
    first = admin.locator(".from-customer").first
    first.hover()
    first.get_by_title("More actions").click()
    assert_accessible(admin)
    first.get_by_role("button", name="Remove message").click()
    expect(first).to_contain_text("This message was removed.")
    expect(bubbles(chat).first).to_have_text("This message was removed.")
