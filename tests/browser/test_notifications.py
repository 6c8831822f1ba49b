"""From typing a mention to its push and its bell, with the real outbox worker."""

import json

from playwright.sync_api import expect

from tests.api import eventually
from tests.browser.operating import log_in, open_conversation, serious_findings
from tests.standins.push import PushService

# A browser subscribes with its maker's service. This one is given the stand-in's subscription.
USE_STAND_IN = """({ endpoint, ...keys }) => {
    Object.defineProperty(Notification, "permission", { value: "granted" });
    Notification.requestPermission = async () => "granted";
    PushManager.prototype.getSubscription = async () => null;
    PushManager.prototype.subscribe = async () => ({ toJSON: () => ({ endpoint, keys }) });
}"""


def test_a_mention_reaches_a_phone_and_is_seen_in_every_tab(live, shop, page, new_page):
    email = f"joao.{shop.slug}@example.com"
    made = live.command("create_member", shop.slug, email, "--name", "João Lima", "--json")
    phone = new_page(viewport={"width": 390, "height": 800}, has_touch=True)
    log_in(phone, email, json.loads(made)["password"])
    other_tab = phone.context.new_page()
    other_tab.goto("/inbox/")
    shop.configure(agent_mode="off")
    id = shop.say("Hello", {"external_id": "x", "name": "Carla"})

    with PushService() as service:
        device = service.new_device(phone.locator("#device").get_attribute("data-key"))
        phone.evaluate(USE_STAND_IN, device.subscription)
        phone.get_by_role("button", name="Notifications").tap()
        phone.get_by_role("button", name="Alerts on this device").tap()
        expect(phone.locator("#device-state")).to_have_text("On, even with the inbox closed.")

        box = open_conversation(page, id)
        page.get_by_label("Private note").check()
        box.fill("See this @joao l")
        expect(page.get_by_role("option", name="João Lima")).to_be_visible()
        box.press("Enter")
        expect(box).to_have_value("See this @João Lima ")
        box.press("Control+Enter")
        expect(page.locator(".mentioned")).to_have_text("Mentions João Lima")
        assert eventually(lambda: device.bodies) == ["Admin mentioned you in a note"]

    expect(other_tab.locator("#bell .count")).to_have_text("1")
    expect(phone.locator("#notifications .is-new")).to_contain_text("Carla")
    assert serious_findings(phone) == []
    phone.locator("#notifications .is-new").tap()
    expect(phone.locator(".note")).to_contain_text("See this")
    expect(other_tab.locator("#bell .count")).to_be_hidden()

    manifest = page.locator("link[rel=manifest]").evaluate("link => link.href")
    for icon in page.request.get(manifest).json()["icons"]:
        found = page.request.get(manifest.replace("manifest.json", icon["src"]))
        assert found.headers["content-type"] == "image/png"
