import pytest
from playwright.sync_api import expect

from tests.api import eventually
from tests.browser.operating import open_conversation, serious_findings
from tests.inbox.email.mails import SUPPORT, mail, reply_to
from tests.inbox.email.test_reading_mail import PNG
from tests.standins.imap import PASSWORD, ImapServer
from tests.standins.receiver import Receiver
from tests.standins.smtp import SmtpServer


@pytest.fixture
def servers():
    with ImapServer() as imap, SmtpServer(PASSWORD) as smtp:
        yield imap, smtp


def connect(page, imap, smtp):
    page.goto("/admin/inbox/channelaccount/")
    page.get_by_role("link", name="Connect a mailbox").click()
    page.get_by_label("E-mail address").fill(SUPPORT)
    page.locator("[name=provider]").select_option("microsoft_oauth")
    expect(page.get_by_label("Client ID")).to_be_visible()
    expect(page.get_by_label("IMAP server")).to_be_hidden()
    page.locator("[name=provider]").select_option("other")
    for protocol, server in ("IMAP", imap), ("SMTP", smtp):
        page.get_by_label(f"{protocol} server").fill("127.0.0.1")
        page.get_by_label(f"{protocol} port").fill(str(server.port))
        page.get_by_label(f"{protocol} encryption").select_option("none")
    page.get_by_label("Seconds between").fill("1")
    for password, outcome in ("wrong", "refused the login"), (PASSWORD, "The mailbox was saved"):
        page.locator("[name=password]").fill(password)
        page.locator("[name=password]").press("Enter")
        expect(page.get_by_text(outcome)).to_be_visible()


def test_a_mailbox_is_connected_and_a_mail_is_read_and_answered_with_a_copy(shop, page, servers):
    imap, smtp = servers
    shop.configure(agent_mode="off")
    connect(page, imap, smtp)
    page.goto("/inbox/")
    with Receiver() as tracker:
        html = f'<b>Dented</b><img src="{tracker.url}/pixel"><img alt="dent" src="cid:pic">'
        first = mail("It came dented.\n\n> Your order has shipped", "Order 7", html=html)
        first.get_body(["html"]).add_related(PNG, "image", "png", cid="<pic>")
        imap.deliver(first, reply_to(first, "Adding my sister.", Cc="bia@x.example"))
        (conversation,) = eventually(lambda: shop.get("conversations")["results"])
        composer = open_conversation(page, conversation["id"])
        expect(page.locator("#thread-header")).to_contain_text("Order 7")
        expect(page.get_by_text("Your order has shipped")).to_be_hidden()
        page.get_by_text("Quoted text and signature").click()
        expect(page.get_by_text("Your order has shipped")).to_be_visible()
        page.get_by_text("The e-mail as it was sent").click()
        expect(page.get_by_text("The e-mail as it was sent")).to_be_in_viewport()
        picture = page.frame_locator(".original iframe").get_by_alt_text("dent")
        expect(picture).to_have_js_property("naturalWidth", 1)
    assert tracker.requests == []
    page.get_by_text("The e-mail as it was sent").click()
    composer.fill("A new one is on its way.")
    page.get_by_role("button", name="Copy them on my reply").click()
    page.get_by_label("Cc").press("Enter")
    expect(composer).to_be_focused()
    page.reload()
    expect(page.get_by_label("Cc")).to_have_value("bia@x.example")
    page.locator("#send").dblclick()
    expect(page.locator(".delivery-step.sent")).to_be_visible()
    assert [each.rcpt_tos for each in smtp.envelopes] == [["ana@customer.example", "bia@x.example"]]
    assert serious_findings(page) == []
    shop.ok("DELETE", f"channels/{shop.get('channels')['results'][0]['id']}")
