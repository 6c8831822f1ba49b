"""A stack of its own, started with EMAIL_URL, whose workers do the mailing."""

import re

import pytest
from playwright.sync_api import expect

from tests.api import eventually
from tests.browser.operating import open_conversation, serious_findings
from tests.browser.test_chat import PHONE, reply, start
from tests.stack import QUICK_LOGINS, Stack
from tests.standins.smtp import SmtpServer

pytestmark = pytest.mark.launcher

WAITING = "SELECT message_id FROM inbox_unseenreply"


@pytest.fixture(scope="module")
def smtp():
    with SmtpServer() as server:
        yield server


@pytest.fixture(scope="module")
def live(chromium_path, smtp):
    sender = "Shop <no-reply@shop.example>"
    with Stack(EMAIL_URL=smtp.url, BALCAO_MAIL_FROM=sender, **QUICK_LOGINS) as stack:
        stack.start()
        yield stack


def next_mail(smtp):
    body = eventually(lambda: smtp.mails)[0].get_content()
    smtp.envelopes.pop(0)
    return body


def choose_password(page, link, password, button):
    page.goto(link)
    for label in ("New password", "New password again"):
        page.get_by_label(label, exact=True).fill(password)
    if page.get_by_label("Name").count():
        page.get_by_label("Name").fill("Bia")
    page.get_by_role("button", name=button).click()
    expect(page.locator("body[data-live=true]")).to_be_attached()


def link_in(body):
    return re.search(r"http\S+", body)[0]


def test_someone_joins_by_mail_and_later_replaces_a_forgotten_password(page, new_page, smtp):
    page.goto("/admin/tenants/invitation/add/")
    page.get_by_label("E-mail").fill("bia@example.com")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The invitation was sent by e-mail.")).to_be_visible()
    choose_password(new_page(), link_in(next_mail(smtp)), "a good long phrase", "Join the team")
    page.goto("/admin/tenants/member/")
    expect(page.get_by_text("Confirmed address")).to_have_count(1)

    phone = new_page(**PHONE)
    phone.goto("/admin/")
    phone.get_by_role("link", name="Forgot your password?").click()
    phone.get_by_label("E-mail").fill("bia@example.com")
    assert serious_findings(phone) == []
    phone.get_by_role("button", name="Send the link").click()
    expect(phone.get_by_role("heading", name="Check your e-mail")).to_be_visible()
    choose_password(phone, link_in(next_mail(smtp)), "another long phrase", "Save and log in")


def test_a_visitor_gets_by_mail_only_what_they_did_not_see(page, new_page, live, shop, smtp):
    shop.configure(chat_enabled=True, agent_mode="off")
    chat = new_page(**PHONE)
    chat.goto(f"/chat/{shop.slug}/")
    id = start(chat, shop, "Hello, where is my order?")
    chat.get_by_label("E-mail or phone").fill("ana@example.com")
    chat.get_by_role("button", name="Save").click()
    expect(chat.get_by_text("we will send replies to this e-mail")).to_be_visible()
    reply(shop, id, "Let me look.")
    expect(chat.get_by_text("Let me look.")).to_be_visible()
    eventually(lambda: not live.sql(WAITING))

    chat.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    reply(shop, id, "It ships today.")
    expect(chat.get_by_text("It ships today.")).to_be_attached()
    chat.close()
    reply(shop, id, "It comes on Friday.")
    assert len(live.sql(WAITING)) == 2
    live.sql("UPDATE inbox_unseenreply SET due_at = now()")
    body = next_mail(smtp)
    assert "It ships today." in body and "on Friday." in body and "Let me look." not in body
    open_conversation(page, id)
    expect(page.get_by_text("the reply was sent to their e-mail")).to_be_visible()
