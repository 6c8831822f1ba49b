from datetime import date, timedelta

from playwright.sync_api import expect

from tests.api import DELIVERY
from tests.browser.operating import open_conversation, serious_findings
from tests.inbox.pages import PNG

QUESTION = "qual o prazo de entrega?"
PASTE_A_SCREENSHOT = """(box, bytes) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([new Uint8Array(bytes)], "image.png", {type: "image/png"}));
    box.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
}"""
SEND_THE_FORM = """() => {
    const form = document.forms["reply-form"];
    fetch(form.getAttribute("hx-post"), {method: "POST", body: new FormData(form)});
}"""
SEND_THE_DRAFT = SEND_THE_FORM.replace("reply-form", "draft-form")
ATTACH_LATE = """
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.utils import timezone
from inbox.actions import state
from inbox.attachments import attach
from inbox.models import Message
from tenants.access import command_tenant
with command_tenant({slug!r}), transaction.atomic():
    message = Message.objects.get(text="[no file yet]")
    attach(message, [SimpleUploadedFile("nota.txt", b"nota")])
    message.text, message.changed_at = "", timezone.now()
    message.save()
    state.save_and_announce(message.conversation)
"""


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
    page.evaluate("window.neverReloaded = true")
    box = open_conversation(page, first)
    page.get_by_label("Private note").check()
    box.fill("Half a thought")
    expect(open_conversation(page, second)).to_have_value("")

    page.go_back()
    expect(page.locator(".from-customer .bubble")).to_have_text("oi")
    expect(box).to_have_value("Half a thought")
    expect(page.get_by_label("Private note")).to_be_checked()

    page.get_by_role("link", name="Resolved").click()
    expect(page.locator(".row")).to_have_count(0)
    page.go_back()
    expect(page.locator(".row")).to_have_count(2)
    expect(box).to_have_value("Half a thought")
    assert page.evaluate("window.neverReloaded")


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


def test_rows_stand_still_under_the_pointer_and_scroll_without_end(page, shop):
    shop.configure(agent_mode="off")
    ids = [shop.say("oi", f"c{number}") for number in range(60)]
    page.reload()
    rows = page.locator(".row")
    expect(rows).to_have_count(50)
    rows.nth(2).hover()
    place = page.locator(f"#item-{ids[-3]}").bounding_box()

    shop.post(f"conversations/{ids[-1]}/resolve")
    shop.say("de novo", "c55")
    newcomer = shop.say("oi", "newcomer")
    expect(page.get_by_role("button", name="New conversations")).to_be_visible()
    expect(page.locator(f"#row-{ids[55]}")).to_contain_text("de novo")
    assert page.locator(f"#item-{ids[-3]}").bounding_box() == place

    page.locator("#pane").hover()
    expect(rows.first).to_have_id(f"row-{newcomer}")
    expect(rows.nth(1)).to_have_id(f"row-{ids[55]}")
    page.locator("#list-scroll").evaluate("list => list.scrollTop = list.scrollHeight")
    expect(rows).to_have_count(60)
    expect(rows.last).to_have_id(f"row-{ids[0]}")


def test_a_queue_is_worked_from_the_keyboard(page, shop):
    shop.configure(agent_mode="off")
    ids = [shop.say(text, name) for name, text in [("a", "um"), ("b", "dois"), ("c", "três")]]
    page.goto("/inbox/?view=needs-person")
    said, box = page.locator(".from-customer .bubble"), page.get_by_label("Your message")
    expect(page).to_have_title("(3) Needs a person · Balcão")
    for key, text in [("j", "um"), ("j", "dois"), ("k", "um")]:
        page.keyboard.press(key)
        expect(said).to_have_text(text)
    expect(page.locator(".unread-count")).to_have_count(1)

    page.keyboard.press("n")
    page.keyboard.type("jker")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".note")).to_contain_text("jker")
    expect(box).to_have_value("")
    page.keyboard.press("Escape")
    page.keyboard.press("r")
    page.keyboard.type("Pronto!")
    page.keyboard.press("Control+Shift+Enter")
    expect(said).to_have_text("dois")
    expect(box).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.press("e")
    expect(said).to_have_text("três")
    assert [shop.conversation(id)["status"] for id in ids] == ["resolved", "resolved", "open"]
    assert [m["private"] for m in shop.messages(ids[0], "operator")] == [True, False]
    expect(page).to_have_title("(1) Needs a person · Balcão")

    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Keyboard shortcuts")
    page.keyboard.press("Escape")
    page.keyboard.press("Control+k")
    page.keyboard.type("pronto")
    expect(page.locator(".row")).to_have_id(f"row-{ids[0]}")
    assert "q=pronto" in page.url


def test_many_are_assigned_and_resolved_together(page, shop):
    ids = [shop.say("oi", name) for name in ("a", "b", "c")]
    expect(page.locator(".row")).to_have_count(3)
    bar = page.get_by_role("form", name="Selected conversations")
    for id in ids[:2]:
        page.locator(f"#pick-{id}").check()
    bar.get_by_text("Assign").click()
    bar.get_by_role("button", name="Admin").click()
    expect(page.locator("#queue-mine .count")).to_have_text("2")
    page.locator(f"#pick-{ids[2]}").check()
    bar.get_by_label("Select all").check()
    bar.get_by_role("button", name="Resolve").click()
    expect(page.locator("#queue-resolved .count")).to_have_text("3")
    expect(page.get_by_text("No conversation is open")).to_be_visible()


def test_a_send_whose_answer_is_lost_can_be_repeated(page, shop):
    id = shop.say("oi")
    box = open_conversation(page, id)
    box.fill("Olá")
    box.evaluate(PASTE_A_SCREENSHOT, list(PNG))
    expect(page.locator("#chosen-files")).to_have_text("image.png")

    def lose_the_answer(route):
        with page.expect_response("**/send/"):
            page.evaluate(SEND_THE_FORM)
        route.abort()

    page.route("**/send/", lose_the_answer, times=1)
    box.press("Control+Enter")
    expect(page.locator("#problem")).to_contain_text("That did not go through")
    expect(box).to_have_value("Olá")
    page.errors.clear()  # the browser reports the failed request
    box.press("Control+Enter")
    expect(box).to_have_value("")
    expect(page.locator("#chosen-files li")).to_have_count(0)
    expect(page.locator(".from-operator img")).to_have_js_property("naturalWidth", 1)
    assert len(shop.messages(id, "operator")) == 1


def test_a_note_under_way_never_turns_public_by_itself(page, shop):
    first, second = shop.say("oi", "ana"), shop.say("oi", "bia")
    box, is_note = open_conversation(page, first), page.get_by_label("Private note")
    page.keyboard.press("n")
    box.evaluate(PASTE_A_SCREENSHOT, list(PNG))
    open_conversation(page, second)
    open_conversation(page, first)
    page.keyboard.press("r")
    expect(is_note).to_be_checked()
    page.keyboard.press("Control+Shift+Enter")
    expect(page.locator(".note img")).to_be_visible()
    assert shop.conversation(first)["status"] == "open"


def test_a_slow_send_holds_nothing_up_and_costs_no_later_word(page, shop):
    first, second = shop.say("oi", "ana"), shop.say("oi", "bia")
    held = []
    page.route("**/send/", lambda route: held.append(route), times=1)
    box = open_conversation(page, first)
    box.fill("Olá.")
    page.get_by_role("button", name="Send", exact=True).click()
    page.keyboard.type(" Seu pedido")
    open_conversation(page, second)
    expect(open_conversation(page, first)).to_have_value("Olá. Seu pedido")
    box.fill("Olá. Seu pedido saiu.")
    open_conversation(page, second)
    shop.say("ainda aí?", "bia")
    expect(page.locator(".from-customer")).to_have_count(2)

    with page.expect_response("**/send/"):
        held[0].continue_()
    expect(page.locator(f"#row-{first}")).to_contain_text("Olá.")
    expect(open_conversation(page, first)).to_have_value("Seu pedido saiu.")


def test_an_edited_draft_whose_answer_is_lost_goes_once(page, shop):
    shop.configure(agent_mode="draft")
    id = shop.say("oi")
    box, draft = open_conversation(page, id), page.locator("#draft-text")

    def lose_the_answer(route):
        with page.expect_response("**/send-draft/"):
            page.evaluate(SEND_THE_DRAFT)
        draft.press_sequentially(typed_meanwhile)
        route.abort()

    for number, typed_meanwhile in enumerate(["", " Abraço!"], 1):
        draft.fill("Olá,\n**Ana**.")
        page.route("**/send-draft/", lose_the_answer, times=1)
        draft.press("Control+Enter")
        expect(page.locator(".from-operator")).to_have_count(number)
        expect(box).to_have_value(typed_meanwhile.strip())
        expect(page.locator("#problem")).to_be_visible(visible=bool(typed_meanwhile))
        shop.say("oi")
    expect(page.locator("#problem")).to_contain_text("That draft was already sent")
    assert len(shop.messages(id, "operator")) == 2
    page.errors.clear()  # the browser reports the failed requests


def test_words_for_the_customer_are_held_apart_from_a_note(page, shop):
    shop.configure(agent_mode="draft")
    shop.learn(*DELIVERY)
    id = shop.say("oi")
    box, held = open_conversation(page, id), page.locator("#held-reply")
    page.locator("#draft-text").fill("Edited.")
    page.get_by_label("Private note").check()
    box.fill("Looks like fraud.")

    shop.say(QUESTION)
    expect(held).to_contain_text("Edited.")
    page.get_by_role("button", name="Suggest a reply").click()
    expect(held).to_contain_text("5 dias úteis")
    page.reload()
    held.get_by_role("button", name="Move to the reply box").click()
    expect(page.locator("#problem")).to_contain_text("Add or clear your note first")
    expect(box).to_have_value("Looks like fraud.")
    assert serious_findings(page) == []

    box.press("Control+Enter")
    expect(box).to_have_value("")
    held.get_by_role("button", name="Move to the reply box").click()
    expect(held).to_be_hidden()
    box.press("Control+Enter")
    expect(page.locator(".from-operator")).to_be_visible()
    note, reply = shop.messages(id, "operator")
    assert (note["text"], note["private"], reply["private"]) == ("Looks like fraud.", True, False)
    assert reply["text"].startswith("Edited.\n\n")


def test_enter_presses_only_the_button_that_belongs_to_its_field(page, shop):
    shop.configure(agent_mode="off")
    id = shop.say("oi")
    box, posts = open_conversation(page, id), []
    page.on("request", lambda sent: sent.method == "POST" and posts.append(sent.url.split("/")[-2]))
    box.fill("Not ready")
    page.get_by_label("Private note").press("Enter")
    page.locator(f"#pick-{id}").check()
    page.locator(f"#pick-{id}").press("Enter")
    page.get_by_label("Select all").press("Enter")

    page.locator("#snooze").click()
    page.get_by_label("Another time").fill(f"{date.today() + timedelta(days=3)}T10:30")
    shop.patch(f"conversations/{id}", priority="urgent")
    expect(page.locator("#thread-header")).to_contain_text("Urgent")
    page.keyboard.press("Enter")

    expect(page.locator(".activity").last).to_contain_text("10:30")
    assert [name for name in posts if name != "read"] == ["snooze"]
    assert shop.conversation(id)["status"] == "snoozed"


def test_a_double_click_does_the_thing_once(page, shop):
    id = shop.say("oi")
    box = open_conversation(page, id)

    def double_click(button, until):
        """The second click comes once the page has been redrawn."""
        button.hover()
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            expect(until).to_be_visible()

    double_click(page.locator("#take_over"), page.locator("#hand_back"))
    double_click(page.locator("#snooze"), page.get_by_text("For an hour"))
    box.fill("Olá")
    double_click(page.locator("#send"), page.locator(".from-operator"))
    expect(box).to_be_focused()
    double_click(page.locator("#resolve"), page.locator("#reopen"))

    page.reload()
    expect(page.locator(".activity")).to_contain_text(["Taken over", "Marked as resolved"])
    assert shop.conversation(id)["status"] == "resolved"
    assert len(shop.messages(id, "operator")) == 1
    page.get_by_role("button", name="Log out").dblclick()
    expect(page.get_by_role("button", name="Log in")).to_be_visible()


def test_a_file_that_comes_late_shows_in_the_open_thread(page, shop, live):
    shop.configure(agent_mode="off")
    id = shop.say("[no file yet]")
    shop.say("viu?")
    open_conversation(page, id)
    said = page.locator(".from-customer .bubble")

    live.python(ATTACH_LATE.format(slug=shop.slug))
    expect(said).to_contain_text(["nota.txt", "viu?"])
    expect(said.first).not_to_contain_text("no file yet")

    said.first.evaluate("bubble => bubble.drawnOnce = true")
    shop.say("e agora?")
    expect(said).to_have_count(3)
    expect(said.first).to_have_js_property("drawnOnce", True)
