from playwright.sync_api import expect


def test_an_invited_operator_works_in_their_own_zone_until_deactivated(chromium, page, shop):
    page.goto("/admin/tenants/invitation/add/")
    page.get_by_label("E-mail").fill(f"bia.{shop.slug}@example.com")
    page.get_by_role("button", name="Save").click()
    link = page.locator("#secret").input_value()

    with chromium.new_context(locale="en", timezone_id="Asia/Tokyo") as context:
        bia = context.new_page()
        bia.goto(link)
        bia.get_by_label("Name").fill("Bia")
        for label in ("New password", "New password again"):
            bia.get_by_label(label, exact=True).fill("a good long phrase")
        bia.get_by_role("button", name="Join the team").click()
        bia.wait_for_selector("body[data-live=true]")
        profile = context.new_page()
        profile.goto(link.replace("/join/", "/profile/"))
        expect(profile.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
        profile.close()

        page.goto("/admin/tenants/member/")
        page.get_by_role("link", name="Bia", exact=True).click()
        page.get_by_label("Active").uncheck()
        page.get_by_role("button", name="Save").click()
        expect(bia.locator("body[data-live=true]")).to_have_count(0)


def test_a_documents_status_follows_it_with_no_reload(page):
    page.goto("/admin/retrieval/document/add/")
    file = {"name": "broken.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.4 nothing"}
    page.get_by_label("Files").set_input_files(file)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".field-state")).to_have_text("Failed")
    expect(page.locator(".field-remarks")).to_contain_text("damaged")
    expect(page.get_by_text("1 file is being read.")).to_be_visible()  # a reload would drop it
