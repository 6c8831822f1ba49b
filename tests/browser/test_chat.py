"""The customer's side, in Chromium. The team acts through the API."""

import base64
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from inbox.chat.feed import PAGE_SIZE
from tests.api import RETURNS, eventually
from tests.inbox.chat.visitor import PNG
from tests.inbox.offers import LABELS

HOSTILE = "<img src=x onerror=alert(1)> **{{ 7 }}** </script>"
PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}
# What Chromium does to a third party's frame when its cookies are blocked.
BLOCK_STORAGE_IN_FRAMES = """
    if (parent !== window) for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get() { throw new DOMException("denied"); } });
"""
PASTE = """(field, content) => {
    const clipboardData = new DataTransfer();
    const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
    clipboardData.items.add(new File([bytes], "image.png", { type: "image/png" }));
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""


@pytest.fixture(scope="module")
def organization(chromium_path, live):
    return live.tenant("en")


@pytest.fixture
def shop(organization):
    settings = {"agent_mode": "off", "inbox_debounce_ms": 0, "chat_origins": []}
    organization.configure(chat_enabled=True, **settings)
    return organization


def type_in(chat, text):
    expect(chat.locator("body[data-ready]")).to_be_attached()
    chat.get_by_label("Your message").fill(text)
    chat.get_by_role("button", name="Send", exact=True).click()


def start(chat, shop, text="hello"):
    """Returns the conversation's id, once the page is listening to it."""
    type_in(chat, text)
    expect(chat.locator("body[data-live=true]")).to_be_attached()
    return max(conversation["id"] for conversation in shop.get("conversations")["results"])


def reply(shop, id, text, **fields):
    shop.post(f"conversations/{id}/messages", text=text, **fields)


def bubbles(chat):
    return chat.locator(".bubble")


def assert_accessible(page):
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page).response["violations"]
        assert [each for each in found if each["impact"] in ("serious", "critical")] == []


def test_from_an_answer_through_a_handoff_to_a_rating(shop, visit):
    shop.configure(agent_mode="auto")
    shop.learn(*RETURNS)
    page = visit(f"/chat/{shop.slug}/")
    expect(page.get_by_text("How can we help?")).to_be_visible()

    id = start(page, shop, "Em quantos dias posso trocar um produto?")
    expect(page.locator(".message.ai")).to_contain_text("AI assistant")
    expect(page.get_by_role("list", name="Sources")).to_have_text(RETURNS[0])

    type_in(page, "quero falar com uma pessoa")
    page.get_by_label("E-mail or phone").fill(HOSTILE)
    assert_accessible(page)
    page.get_by_label("E-mail or phone").fill("ana@example.com")
    page.get_by_label("Name (optional)").fill(HOSTILE)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("knows how to reach you")).to_be_visible()
    assert shop.conversation(id)["contact"]["email"] == "ana@example.com"

    reply(shop, id, "only for the team", private=True)
    reply(shop, id, HOSTILE)
    expect(page.locator(".message.operator strong")).to_have_text("{{ 7 }}")
    type_in(page, HOSTILE)
    expect(page.locator("#messages .plain").last).to_have_text(HOSTILE)

    shop.post(f"conversations/{id}/resolve")
    page.get_by_label("4 out of 5").check()
    page.get_by_label("Comment (optional)").fill(HOSTILE)
    assert_accessible(page)
    page.get_by_role("button", name="Send rating").click()
    expect(page.get_by_text("Thank you for your rating")).to_be_visible()

    page.reload()
    expect(bubbles(page)).to_have_count(6)
    expect(page.get_by_text("Thank you for your rating")).to_be_visible()
    assert "only for the team" not in page.content()


def test_a_choice_is_picked_once_whatever_is_pressed_in_however_many_tabs(shop, visit, live):
    shop.configure(agent_mode="auto", inbox_debounce_ms=30_000)  # so that only this test answers
    page = visit(f"/chat/{shop.slug}/", expected=["net::ERR_"], **PHONE)
    id = start(page, shop, "what about that?")

    def offer():
        ((owner,),) = live.sql("SELECT organization_id FROM inbox_conversation WHERE id = %s", [id])
        live.python(f"from tests.inbox.offers import offer; offer({owner}, {id})")

    def button(tab, name):
        return tab.get_by_role("group", name="Options").last.get_by_role("button", name=name)

    offer()
    expect(button(page, LABELS[0])).to_be_enabled()
    assert_accessible(page)
    other = page.context.new_page()
    other.goto(page.url)
    expect(button(other, "None of these")).to_be_enabled()
    other.route("**/messages/*", lambda route: route.abort())  # it never learns of the first pick
    button(page, LABELS[0]).dblclick()
    expect(page.locator("#messages .plain").last).to_have_text(LABELS[0])
    with other.expect_response("**/send/*") as second:
        button(other, "None of these").click()
    assert second.value.status == 200
    other.close()

    offer()
    expect(page.locator(".offer:enabled")).to_have_count(1)
    expect(page.locator(".offer").first.get_by_role("button").first).to_be_disabled()
    page.route("**/send/*", lambda route: route.abort())
    button(page, "None of these").press("Enter")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Not sent yet")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Not sent yet")).to_be_visible()
    expect(button(page, LABELS[0])).to_be_disabled()
    page.unroute("**/send/*")
    expect(page.locator("#messages .plain").last).to_have_text("None of these")
    said = [message["text"] for message in shop.messages(id, "customer")]
    assert said[1:] == [LABELS[0], "None of these"]


def test_a_bad_link_loses_nothing_and_repeats_nothing(shop, visit):
    page = visit("about:blank", expected=["net::ERR_"])
    sockets, lost = [], []
    page.route_web_socket("**/ws/chat/**", lambda ours: sockets.append(ours.connect_to_server()))
    page.goto(f"/chat/{shop.slug}/")
    id = start(page, shop, "first")

    def lose_the_answer(route):
        lost.append(route.fetch().status)
        route.abort()

    page.route("**/messages/*", lambda route: route.abort())
    page.route("**/send/*", lose_the_answer)
    sockets[-1].close()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    type_in(page, "second")
    expect(page.get_by_text("Not sent yet")).to_be_visible()
    eventually(lambda: page.title() and len(lost) > 1)
    page.get_by_label("Your message").fill("half a thou")
    reply(shop, id, "meanwhile")
    page.unroute_all(behavior="wait")

    expect(page.get_by_text("Reconnecting")).to_be_hidden()
    expect(bubbles(page)).to_have_text(["first", "second", "meanwhile"])
    expect(page.get_by_label("Your message")).to_be_focused()
    assert lost[:2] == [201, 200]
    page.reload()
    expect(page.get_by_label("Your message")).to_have_value("half a thou")


def test_what_is_refused_comes_back_with_the_reason(shop, visit):
    page = visit(f"/chat/{shop.slug}/", expected=["status of 400", "status of 404", "WebSocket"])
    start(page, shop)

    page.get_by_label("E-mail or phone").fill("12")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Write an e-mail, or a phone number")).to_be_visible()
    page.get_by_role("button", name="Not now").click()
    type_in(page, "x" * 16_001)
    expect(page.get_by_text("at most 16000 characters")).to_be_visible()
    expect(page.get_by_label("Your message")).to_have_value("x" * 16_001)

    page.reload()
    expect(bubbles(page)).to_have_text(["hello"])
    expect(page.get_by_label("E-mail or phone")).to_be_hidden()
    shop.configure(chat_enabled=False)
    expect(page.get_by_text("This chat is not available")).to_be_visible()


def test_a_pasted_screenshot_is_shown_and_another_file_downloads(shop, visit):
    page = visit(f"/chat/{shop.slug}/")
    start(page, shop)
    name = "<img src=x onerror=alert(1)>.html"

    page.get_by_label("Your message").evaluate(PASTE, base64.b64encode(PNG).decode())
    chosen = {"name": name, "mimeType": "text/html", "buffer": HOSTILE.encode()}
    page.locator("input[type=file]").set_input_files(chosen)
    page.get_by_label("Your message").press("Enter")

    expect(page.get_by_role("img", name="image.png")).to_have_js_property("naturalWidth", 1)
    with page.expect_download() as download:
        page.get_by_role("log").get_by_role("button", name=name).click()
    assert download.value.path().read_text() == HOSTILE
    page.get_by_role("img", name="image.png").click()
    expect(page.get_by_role("dialog").get_by_role("img")).to_be_visible()
    assert_accessible(page)


def test_older_messages_come_on_demand_and_news_leaves_the_reader_in_place(shop, visit):
    page = visit(f"/chat/{shop.slug}/", timezone_id="Asia/Kathmandu", locale="en-GB")
    id = start(page, shop)
    for number in range(PAGE_SIZE):
        reply(shop, id, f"reply {number}")
    page.reload()
    expect(bubbles(page).last).to_be_in_viewport()
    expect(bubbles(page)).to_have_count(PAGE_SIZE)

    page.get_by_role("button", name="Show earlier messages").click()
    expect(bubbles(page).first).to_have_text("hello")
    reply(shop, id, "news")

    expect(page.get_by_role("button", name="New messages")).to_be_visible()
    expect(page.get_by_text("reply 0", exact=True)).to_be_in_viewport()
    sent = datetime.fromisoformat(shop.messages(id)[0]["sent_at"])
    local = sent.astimezone(ZoneInfo("Asia/Kathmandu"))
    expect(page.locator("time").first).to_contain_text(f"{local.hour}:{local:%M}")


def test_embedded_on_a_phone_that_lets_the_frame_store_nothing(shop, visit, website):
    shop.configure(chat_origins=[website])
    page = visit(website, script=BLOCK_STORAGE_IN_FRAMES, **PHONE)
    chat, launcher = page.frame_locator("iframe"), page.get_by_role("button", name="Open the chat")

    launcher.click()
    id = start(chat, shop)
    assert page.locator("iframe").bounding_box()["width"] == PHONE["viewport"]["width"]
    chat.get_by_role("button", name="Close the chat").click()
    reply(shop, id, "one")
    expect(launcher).to_have_text("1")

    page.reload()
    reply(shop, id, "two")
    expect(launcher).to_have_text("2")
    assert_accessible(page)
    launcher.click()
    expect(bubbles(chat)).to_have_text(["hello", "one", "two"])
    chat.get_by_role("button", name="Close the chat").click()
    expect(launcher).to_have_accessible_name("Open the chat")


def test_another_website_gets_no_button_and_no_frame(live, shop, visit, website):
    shop.configure(chat_origins=["https://shop.example.com"])
    page = visit("about:blank", expected=["frame-ancestors"])

    with page.expect_console_message(lambda line: f"add {website}" in line.text):
        page.goto(website)
    expect(page.locator("#balcao-chat")).to_have_count(0)

    with page.expect_console_message(lambda line: "frame-ancestors" in line.text):
        frame = f'<iframe src="{live.url}/chat/{shop.slug}/"></iframe>'
        page.evaluate("frame => document.body.innerHTML = frame", frame)


def test_a_chat_that_cannot_load_says_so_and_can_be_closed(shop, visit, website):
    shop.configure(chat_origins=[website])
    page = visit(website, expected=["net::ERR_"], **PHONE)
    launcher, notice = page.get_by_role("button", name="Open the chat"), page.get_by_role("region")
    expect(launcher).to_be_visible()
    page.route("**/*embedded=1", lambda route: route.abort())

    launcher.click()
    expect(notice).to_contain_text("could not be loaded")
    expect(page.locator("iframe")).to_be_hidden()
    assert_accessible(page)
    notice.get_by_role("button", name="Close the chat").click()
    expect(notice).to_be_hidden()

    launcher.click()
    expect(notice).to_contain_text("could not be loaded")
    page.unroute_all()
    notice.get_by_role("button", name="Try again").click()
    expect(page.frame_locator("iframe").get_by_text("How can we help?")).to_be_visible()


def test_back_closes_the_chat_on_a_phone_and_the_shops_history_stays_whole(shop, visit, website):
    shop.configure(chat_origins=[website])
    page = visit(website, **PHONE)
    frame, launcher = page.locator("iframe"), page.get_by_role("button", name="Open the chat")
    page.evaluate("""() => {
        history.pushState({ page: "cart" }, "", "/cart");
        window.routed = [];
        addEventListener("popstate", () => routed.push(location.pathname));
    }""")

    launcher.dblclick()
    expect(frame).to_be_visible()
    page.go_back()
    expect(frame).to_be_hidden()
    assert page.evaluate("[history.state, routed]") == [{"page": "cart"}, []]

    launcher.click()
    page.frame_locator("iframe").get_by_role("button", name="Close the chat").click()
    page.wait_for_function("Object.keys(history.state).length === 1")
    page.go_back()
    assert page.evaluate("routed") == ["/"]

    launcher.click()
    page.reload()
    page.wait_for_function("history.state === null")
    launcher.click()
    page.evaluate("history.pushState({ ...history.state }, '', '/offer')")
    page.frame_locator("iframe").get_by_role("button", name="Close the chat").click()
    expect(frame).to_be_hidden()
    expect(page).to_have_url(f"{website}/offer")


@pytest.mark.parametrize("script", ["", BLOCK_STORAGE_IN_FRAMES], ids=["stored", "blocked"])
def test_unsent_words_outlive_their_tab_and_two_tabs_send_them_once(shop, visit, website, script):
    shop.configure(chat_origins=[website])
    context = visit("about:blank").context
    context.add_init_script(script)

    def open_tab():
        tab = context.new_page()
        tab.goto(website)
        tab.get_by_role("button", name="Open the chat").click()
        return tab, tab.frame_locator("iframe")

    tab, chat = open_tab()
    id = start(chat, shop)
    context.route("**/send/*", lambda route: route.abort())
    type_in(chat, "queued")
    chat.get_by_label("Your message").fill("typed")
    tab.wait_for_function("JSON.stringify(localStorage).includes('typed')")
    tab.close()

    chats = [open_tab()[1] for _ in range(2)]
    for chat in chats:
        expect(chat.get_by_text("Not sent yet")).to_be_visible()
        expect(chat.get_by_label("Your message")).to_have_value("typed")
    context.unroute_all(behavior="wait")
    chats[1].get_by_role("button", name="Send", exact=True).dblclick()

    for chat in chats:
        expect(chat.locator("#messages .bubble")).to_have_text(["hello", "queued", "typed"])
        expect(chat.locator("#pending .bubble")).to_have_count(0)
        expect(chat.get_by_label("Your message")).to_have_value("")
    assert len(shop.messages(id, "customer")) == 3


def test_a_file_on_its_way_is_left_to_its_tab_and_asked_for_once_that_closes(shop, visit):
    first = visit(f"/chat/{shop.slug}/", expected=["net::ERR_"])
    start(first, shop)
    first.route("**/send/*", lambda route: route.abort())
    first.get_by_label("Your message").evaluate(PASTE, base64.b64encode(PNG).decode())
    type_in(first, "see this")
    second = first.context.new_page()
    second.goto(f"/chat/{shop.slug}/")
    expect(second.locator("body[data-live=true]")).to_be_attached()
    expect(second.get_by_label("Your message")).to_have_value("")

    first.close()
    second.reload()
    expect(second.get_by_text("Attach its files again")).to_be_visible()
    expect(second.get_by_label("Your message")).to_have_value("see this")


def test_the_visitor_sees_the_number_as_stored_and_corrects_it(shop, visit):
    page = visit(f"/chat/{shop.slug}/", expected=["status of 400"], locale="en-US", **PHONE)
    id, field = start(page, shop), page.get_by_label("E-mail or phone")
    field.fill("202-555-0123")
    field.press("Enter")
    expect(page.get_by_text("as in +1 202-555-0123")).to_be_visible()
    field.fill("+12025550123")
    page.get_by_role("button", name="Save").dblclick()
    expect(page.locator("#reach")).to_have_text("+1 202-555-0123")

    page.reload()
    page.get_by_role("button", name="Change").click()
    expect(field).to_have_value("+1 202-555-0123")
    field.fill("+1 202-555-0124")
    field.press("Enter")
    expect(page.locator("#reach")).to_have_text("+1 202-555-0124")
    assert shop.conversation(id)["contact"]["phone"] == "+12025550124"
    assert_accessible(page)
