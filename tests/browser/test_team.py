"""A customer and two operators, each in a browser of their own."""

import contextlib
import json
import re

import httpx2
import pytest
from playwright.sync_api import expect

from inbox.live.consumers import RECHECK_SECONDS
from tests.api import DELIVERY, eventually
from tests.browser.operating import log_in, open_conversation, serious_findings
from tests.inbox.pages import PNG

HOSTILE = "\"'><img src=x onerror=alert(1)>{{7*7}}"
# What the browser itself prints about a server that is away, or refuses a socket.
LOST_LINK = re.compile(r"net::ERR_|WebSocket connection to")
# Headless Chromium shows no notifications, and every page of it believes that it has the focus.
WATCH_NOTIFICATIONS = """() => {
    document.hasFocus = () => false;
    delete ServiceWorkerRegistration.prototype.pushManager;
    window.Notification = class {
        static permission = "granted";
        static requestPermission = async () => "granted";
        constructor(title, { body }) { document.body.dataset.notified = body; }
    };
}"""
HIRE = """
from audit.trail import SYSTEM
from inbox.models import Label, SavedReply
from tenants.access import command_tenant
from tenants.actions import add_member
from tenants.models import User
with command_tenant({slug!r}) as organization:
    user = User.objects.create_user({email!r}, "colleague's password", name={name!r})
    site_ids = list(organization.site_set.filter(slug="default").values_list("id", flat=True))
    rights = dict(role="operator", classifications=["public"], site_ids=site_ids)
    add_member(organization, user, actor=SYSTEM, **rights)
    Label.objects.create(organization=organization, name={name!r})
    SavedReply.objects.create(organization=organization, shortcut="oi", text="Oi, {{name}}!")
"""


@pytest.fixture
def hire(live, shop, new_page):
    """Logs in an operator of the default site alone, and adds a label of the same name."""

    def logged_in(name):
        email = f"colleague.{shop.slug}@example.com"
        live.python(HIRE.format(slug=shop.slug, email=email, name=name))
        return log_in(new_page(), email, "colleague's password")

    return logged_in


def test_an_answer_a_handoff_a_takeover_and_a_hand_back(page, shop, hire, new_page):
    shop.configure(chat_enabled=True)
    shop.learn(*DELIVERY)
    bia = hire("Bia")
    page.reload()
    page.evaluate("window.neverReloaded = true")
    page.evaluate(WATCH_NOTIFICATIONS)
    page.get_by_role("button", name="Notifications").click()
    page.get_by_role("button", name="Alerts on this device").click()
    page.keyboard.press("Escape")
    customer = new_page()
    customer.goto(f"/chat/{shop.slug}/")

    def write(text):
        customer.get_by_role("textbox", name="message").fill(text)
        customer.keyboard.press("Enter")

    write("qual o prazo de entrega?")
    expect(customer.get_by_role("log")).to_contain_text("5 dias úteis")
    id = shop.get("conversations")["results"][0]["id"]
    open_conversation(page, id)
    answer = page.locator(".from-ai")
    answer.get_by_text("1 source").click()
    expect(answer.locator("cite")).to_have_text(DELIVERY[0])
    answer.get_by_text("What the AI did").click()
    expect(answer.locator(".trace")).to_be_visible()

    write("me passa pra uma pessoa")
    expect(page.locator(".handoff")).to_contain_text("Asked for a person")
    expect(page).to_have_title("(1) All open · Balcão")
    expect(page.locator("body")).to_have_attribute("data-notified", "Asked for a person")

    box = open_conversation(bia, id)
    expect(page.locator("#colleagues")).to_have_text("Bia is viewing")
    expect(bia.locator("#colleagues")).to_have_text("Admin is viewing")
    bia.get_by_role("button", name="Take over").click()
    box.press_sequentially("Aqui é a Bia.")
    expect(page.locator("#colleagues")).to_have_text("Bia is typing…")
    box.press("Control+Enter")
    expect(customer.get_by_role("log")).to_contain_text("Aqui é a Bia.")
    expect(page.locator("#choose-assignee")).to_have_text("Bia")
    page.get_by_label("Private note").check()
    page.get_by_label("Your message").fill("Cliente antiga")
    page.get_by_role("button", name="Add note").click()
    expect(bia.locator(".note")).to_contain_text("Cliente antiga")

    bia.get_by_role("button", name="Hand back to the AI").click()
    expect(page.locator(".activity").last).to_contain_text("Handed back to the AI")
    write("quanto tempo leva a entrega para o interior?")
    expect(page.locator(".from-ai")).to_have_count(2)
    expect(customer.get_by_text("AI assistant")).to_have_count(2)
    expect(customer.get_by_role("log")).not_to_contain_text("Cliente antiga")
    expect(page.locator("[data-message]")).to_have_count(len(shop.messages(id)))
    assert page.evaluate("window.neverReloaded")


def test_hostile_text_in_every_field_stays_text_and_axe_finds_nothing_serious(page, shop, hire):
    page.on("dialog", lambda dialog: page.errors.append(dialog.message) or dialog.dismiss())
    shop.post("sites", slug="outlet", name=HOSTILE)
    shop.learn(DELIVERY[0] + HOSTILE, DELIVERY[1] + HOSTILE)
    contact = dict.fromkeys(["external_id", "name", "email", "phone"], HOSTILE)
    id = shop.say("qual o prazo de entrega?", contact)
    colleague = hire(HOSTILE)
    open_conversation(colleague, id)
    page.set_viewport_size({"width": 1440, "height": 900})
    page.reload()
    box = open_conversation(page, id)
    page.locator(".from-ai").get_by_text("1 source").click()
    page.locator(".from-ai").get_by_text("What the AI did").click()
    expect(page.locator(".trace")).to_be_visible()
    shop.say(f"me passa pra uma pessoa **{HOSTILE}**", contact)
    expect(page.locator(".handoff")).to_be_visible()
    expect(page.locator("#colleagues")).to_have_text(f"{HOSTILE} is viewing")
    expect(page.locator(".from-customer .bubble").last).to_contain_text(f"**{HOSTILE}**")

    for menu in ("#add-label", "#choose-assignee"):
        page.locator(menu).click()
        page.locator(".menu[open]").get_by_role("button", name=HOSTILE).click()
        expect(page.locator(".row .label")).to_have_text(HOSTILE)
    expect(page.locator(".activity").last).to_contain_text(f"Assigned to {HOSTILE}")
    page.get_by_role("button", name="Suggest a reply").click()
    expect(box).to_have_value(re.compile("5 dias úteis"))
    box.fill("")
    box.press_sequentially("/o")
    expect(page.get_by_role("option", name="/oi")).to_be_visible()
    assert serious_findings(page) == []
    box.press("Enter")
    box.press_sequentially(" [x](javascript:alert(1)) <b>")
    upload = {"name": f"{HOSTILE}.html", "mimeType": "text/html", "buffer": HOSTILE.encode()}
    page.get_by_label("Attach files").set_input_files(
        [upload, {"name": HOSTILE, "mimeType": "image/png", "buffer": PNG}]
    )
    box.press("Control+Enter")
    expect(page.locator(".from-operator")).to_contain_text(f"Oi, {HOSTILE}! [x](javascript")
    page.get_by_role("searchbox").fill(HOSTILE)
    expect(page.get_by_role("heading", name="Search results")).to_be_visible()
    page.locator(f"#pick-{id}").check()

    assert page.locator("[onerror], [href^=javascript], .bubble b").count() == 0
    assert serious_findings(page) == []
    page.emulate_media(color_scheme="dark")
    assert serious_findings(page) == []
    page.set_viewport_size({"width": 360, "height": 700})
    assert serious_findings(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_restarted_server_costs_no_message_draft_focus_or_place(page, shop, live):
    shop.configure(agent_mode="off")
    id = {shop.say(f"line {number}") for number in range(30)}.pop()
    box, lines = open_conversation(page, id), page.locator(".from-customer")
    expect(lines).to_have_count(30)
    lines.nth(3).scroll_into_view_if_needed()
    box.press_sequentially("Half a ")
    place = lines.nth(3).bounding_box()["y"]
    page.evaluate("window.neverReloaded = true")

    # Kept offline until a message has come, which only catching up can then bring.
    page.context.set_offline(True)
    live.child("web").kill()
    expect(page.get_by_text("Connection lost")).to_be_visible()
    eventually(lambda: is_up(live), 120)
    shop.say("while you were away")
    newcomer = shop.say("oi", "bia")
    page.context.set_offline(False)

    expect(page.get_by_text("Connection lost")).to_be_hidden()
    expect(page.locator(f"#row-{newcomer}")).to_be_visible()
    expect(lines).to_have_count(31)
    shop.say("and live again")
    expect(lines).to_have_count(32)
    page.keyboard.type("thought")
    expect(box).to_have_value("Half a thought")
    assert abs(lines.nth(3).bounding_box()["y"] - place) < 2
    assert page.evaluate("window.neverReloaded")
    page.errors[:] = [error for error in page.errors if not LOST_LINK.search(str(error))]


def test_a_limited_operator_hears_nothing_of_other_sites_and_a_logout_closes_the_socket(
    page, shop, hire
):
    shop.configure(agent_mode="off")
    shop.post("sites", slug="outlet")
    bia = hire("Bia")
    with bia.expect_websocket() as opening:
        bia.reload()
    heard = []
    opening.value.on("framereceived", lambda frame: heard.append(json.loads(frame)))
    bia.wait_for_selector("body[data-live=true]")

    hidden = shop.say("oi", "ana", site="outlet")
    open_conversation(page, hidden)
    shown = shop.say("oi", "caio")
    expect(bia.locator(".row")).to_have_id(f"row-{shown}")
    news = [frame for frame in heard if not frame.keys() & {"alive", "answer"}]
    assert {frame["conversation_id"] for frame in news} == {shown}
    drawn = "".join(frame.get("html", "") for frame in heard)
    assert set(re.findall(r'id="row-(\d+)"', drawn)) <= {str(shown)}

    other_tab = bia.context.new_page()
    other_tab.goto("/inbox/")
    # Well before the socket's own periodic check.
    with opening.value.expect_event("close", timeout=RECHECK_SECONDS * 250):
        other_tab.get_by_role("button", name="Log out").click()
    expect(bia.get_by_role("button", name="Log in")).to_be_visible()
    page.errors[:] = [error for error in page.errors if not LOST_LINK.search(str(error))]


def is_up(live):
    with contextlib.suppress(httpx2.TransportError):
        return live.http.get("/healthz").is_success
