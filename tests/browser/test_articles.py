"""An article, from the editor to the help centre and an operator's reply."""

from playwright.sync_api import expect

from tests.api import eventually
from tests.browser.operating import open_conversation
from tests.browser.test_chat import PHONE, assert_accessible, start

TEXT = """\
## Returns

You can return a product within **30 days**. [Print the label](https://shop.example/label).

- Keep the box
- Add the invoice

| Region | Days |
|---|---|
| South | 3 |
"""


def test_written_here_it_reaches_the_help_centre_and_a_reply(shop, page, visit):
    shop.configure(
        help_center_enabled=True, chat_enabled=True, chat_color="#7b2cbf", agent_mode="off"
    )
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto("/admin/retrieval/document/")
    page.get_by_role("link", name="Write an article").click()
    page.get_by_label("Title").fill("Returns and exchanges")
    page.get_by_label("Text", exact=True).fill(TEXT)
    page.get_by_label("Show in the help centre").check()
    expect(page.locator("#preview strong")).to_have_text("30 days")
    page.get_by_role("button", name="Save").dblclick()
    expect(page.get_by_role("link", name="Edit the text")).to_be_visible()
    (document,) = shop.get("documents")["results"]
    url = eventually(lambda: shop.get(f"documents/{document['id']}")["url"])

    # The page's policy refuses the styles that axe adds. The shop's own must get through.
    reader = visit(f"/help/{shop.slug}/", expected=["inline style"], **PHONE)
    expect(reader.get_by_role("banner")).to_have_css("background-color", "rgb(123, 44, 191)")
    reader.get_by_role("searchbox").fill("returning products")
    reader.get_by_role("searchbox").press("Enter")
    expect(reader.get_by_role("heading", level=1)).to_contain_text("Articles about")
    assert reader.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    assert_accessible(reader)
    reader.get_by_role("link", name="Returns and exchanges").click()
    expect(reader.get_by_role("cell", name="South")).to_be_visible()
    reader.set_viewport_size({"width": 1100, "height": 700})
    assert_accessible(reader)
    reader.get_by_role("button", name="Open the chat").click()
    id = start(reader.frame_locator("iframe"), shop)
    assert shop.conversation(id)["page"]["url"] == url

    page.goto("/inbox/")
    reply = open_conversation(page, id)
    page.get_by_role("button", name="Articles", exact=True).click()
    page.get_by_label("Search the articles").fill("return")
    page.get_by_role("button", name="Use its link").dblclick()
    expect(reply).to_have_value(url)
    assert_accessible(page)
    page.get_by_role("button", name="Returns and exchanges").click()
    expect(page.locator(".reading")).to_be_visible()
    page.keyboard.press("e")
    page.set_viewport_size(PHONE["viewport"])
    assert_accessible(page)
    page.get_by_role("button", name="Put in the reply").nth(1).click()
    expect(reply).to_have_value(f"{url}\n\n- Keep the box\n- Add the invoice")
    expect(page.locator("#articles")).to_be_hidden()
    assert shop.conversation(id)["status"] == "open"
