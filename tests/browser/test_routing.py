"""An operator who is limited to her team, from opening the inbox to passing a conversation on."""

import json

from playwright.sync_api import expect

from tests.api import eventually
from tests.browser.operating import log_in, open_conversation, serious_findings


def test_an_operator_gets_work_goes_away_and_transfers(live, shop, new_page):
    email = f"ana.{shop.slug}@example.com"
    ana = json.loads(live.command("create_member", shop.slug, email, "--name", "Ana", "--json"))
    shop.patch(f"members/{ana['id']}", teams_only=True)
    support = shop.post("teams", name="Support", member_ids=[ana["id"]])["id"]
    billing = shop.post("teams", name="Billing")["id"]
    bills = {"name": "Bills", "when": "created", "if": {"text_contains": "invoice"}}
    shop.post("rules", **bills, then={"team_id": billing})
    shop.post("slas", name="Usual", first_response_seconds=1800)
    shop.configure(agent_mode="off", default_team_id=support)
    first = shop.say("Hello", "first")

    page, heard = new_page(), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: heard.append(f)))
    log_in(page, email, ana["password"])
    eventually(lambda: shop.conversation(first)["assignee"])
    expect(page.locator(f"#row-{first}")).to_contain_text("min left")

    away = page.get_by_role("button", name="Away")
    away.dblclick()
    expect(away).to_have_attribute("aria-pressed", "true")
    hidden, second = shop.say("My invoice", "hidden"), shop.say("Hello", "second")
    expect(page.locator(f"#row-{second}")).to_contain_text("Support")
    assert shop.conversation(second)["assignee"] is None
    away.click()
    expect(page.locator(f"#row-{second}")).to_contain_text("Ana")

    open_conversation(page, first)
    page.locator("#toggle-panel").click()
    page.locator("#choose-team").click()
    page.get_by_label("Transfer to").select_option(label="Anyone in Billing")
    page.get_by_label("Note, which only").fill("Wants a refund")
    shop.patch(f"conversations/{first}", priority="high")  # which redraws the panel
    expect(page.locator("#choose-priority")).to_have_text("High")
    assert serious_findings(page) == []
    page.locator("#transfer").dblclick()
    expect(page.locator("#problem")).to_contain_text("Transferred.")
    expect(page.locator(f"#row-{first}")).to_have_count(0)
    assert [each["text"] for each in shop.messages(first, "operator")] == ["Wants a refund"]
    assert hidden not in [json.loads(frame).get("conversation_id") for frame in heard]
    page.close()
    page.errors[:] = [each for each in page.errors if "404" not in str(each)]  # its last update
