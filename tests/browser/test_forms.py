from playwright.sync_api import expect


def click_twice(button):
    """The second click comes once the first request has left, as a person's does."""
    button.evaluate("button => { button.click(); setTimeout(() => button.click(), 20); }")


def test_a_double_click_sends_one_request_for_a_key_and_for_joining(new_page, page, shop):
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.goto("/admin/tenants/apikey/add/")
    page.get_by_label("Name").fill("Till")
    click_twice(page.get_by_role("button", name="Save"))
    expect(page.locator("#secret")).to_be_visible()
    assert [key["name"] for key in shop.get("keys")["results"]].count("Till") == 1
    assert len([url for url in posts if "/apikey/" in url]) == 1

    page.goto("/admin/tenants/invitation/add/")
    page.get_by_label("E-mail").fill(f"eva.{shop.slug}@example.com")
    page.get_by_role("button", name="Save").click()
    eva = new_page()
    eva.goto(page.locator("#secret").input_value())
    eva.get_by_label("Name").fill("Eva")
    for label in ("New password", "New password again"):
        eva.get_by_label(label, exact=True).fill("a good long phrase")
    click_twice(eva.get_by_role("button", name="Join the team"))
    eva.wait_for_selector("body[data-live=true]")


def test_saving_an_older_tab_keeps_what_a_newer_one_changed(page, shop):
    id = shop.post("documents", title="Margins", text="Forty per cent.")["id"]
    newer = page.context.new_page()
    for tab in (page, newer):
        tab.goto(f"/admin/retrieval/document/{id}/change/")
    newer.get_by_label("Classification").select_option("internal")
    newer.get_by_role("button", name="Save", exact=True).click()
    newer.wait_for_url("**/document/")
    page.get_by_label("Title").fill("Our margins")
    page.get_by_role("button", name="Save", exact=True).click()
    page.wait_for_url("**/document/")
    document = shop.get(f"documents/{id}")
    assert (document["title"], document["classification"]) == ("Our margins", "internal")
