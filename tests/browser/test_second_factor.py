import time

from playwright.sync_api import expect

from tests.browser.operating import serious_findings
from tests.tenants.test_second_factor import app_code


def test_an_open_inbox_is_held_until_a_required_factor_is_set_up(page, new_page, shop):
    shop.configure(require_second_factor=True)
    # Its socket is closed, and the page then finds out why.
    expect(page.get_by_role("heading", name="Set up a second factor")).to_be_visible()
    page.errors.clear()  # the browser logs a socket that is refused
    assert serious_findings(page) == []
    secret = page.locator("#secret").text_content().replace(" ", "")
    page.get_by_label("Current password").fill(shop.password)
    page.get_by_label("Code from the app").fill(app_code(secret, time.time()))
    page.get_by_role("button", name="Confirm and turn on").dblclick()
    page.get_by_role("link", name="I have saved them").click()
    page.wait_for_selector("body[data-live=true]")

    other = new_page()
    other.goto("/admin/tenants/member/")
    other.get_by_label("E-mail").fill(shop.email)
    other.get_by_label("Password").fill(shop.password)
    other.keyboard.press("Enter")
    other.get_by_label("Code from the app").fill(app_code(secret, time.time() + 30))
    other.get_by_role("button", name="Log in").dblclick()
    expect(other.get_by_role("cell", name="Set up", exact=True)).to_be_visible()
