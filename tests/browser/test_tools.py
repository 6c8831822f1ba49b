from playwright.sync_api import expect

from tests.api import eventually
from tests.browser.operating import open_conversation, serious_findings
from tests.standins.store import TOKEN, Store


def test_a_tool_is_described_tried_and_saved_and_an_operator_uses_it(page, shop):
    with Store() as store:
        page.goto("/admin/agents/tool/add/")
        for name, text in {
            "name": "order_status",
            "description": "Says where an order is.",
            "url": store.url + "/customers/{contact.external_id}/orders/{order}",
            "headers": f"Authorization: Bearer {TOKEN}",
            "parameter_lines": "order | order number | [0-9]{5}|X",
            "reply_template": "It is {result.status}.",
            "try_arguments": "order = 48213",
            "try_customer": "ana",
        }.items():
            page.locator(f"#id_{name}").fill(text)
        page.get_by_role("button", name="Try it").click()
        expect(page.locator("#tried")).to_contain_text("It is enviado.")
        assert shop.get("tools")["results"] == []
        page.locator("#id_try_customer").press("Enter")
        eventually(lambda: shop.get("tools")["results"])

        store.add_cancel(shop, approval=True)
        id = shop.say("Please cancel my order 48213")
        eventually(lambda: shop.conversation(id)["pending_action"], 90)
        page.goto("/inbox/")
        open_conversation(page, id)
        expect(page.locator(".pending-action")).to_contain_text("48213")
        page.get_by_role("button", name="Look up in the shop").click()
        page.get_by_label("Order number").fill("48214")
        page.get_by_label("Order number").press("Enter")
        expect(page.locator(".looked-up")).to_contain_text("It is em separação.")
        assert serious_findings(page) == []
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Approve").dblclick()
        expect(page.locator(".from-ai")).to_contain_text("O pedido 48213 foi cancelado.")
        assert store.cancelled == [("ana", "48213")]
