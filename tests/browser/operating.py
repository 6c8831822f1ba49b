"""What an operator does in a browser."""

from axe_playwright_python.sync_playwright import Axe


def log_in(page, email, password):
    page.goto("/inbox/")
    page.get_by_label("E-mail").fill(email)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_selector("body[data-live=true]")
    return page


def open_conversation(page, id):
    page.locator(f"#row-{id}").click()
    page.wait_for_selector(f"#thread[data-conversation='{id}']")
    return page.get_by_label("Your message")


def serious_findings(page):
    return [
        (violation["id"], [node["html"] for node in violation["nodes"]])
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
