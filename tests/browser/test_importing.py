from playwright.sync_api import expect

from tests.browser.operating import open_conversation, serious_findings
from tests.standins.chatwoot import ACCOUNT, ChatwootStandIn

FILE = "Nome;Celular;Plano\nJoão;+55 11 99123-4567;Ouro\nBia;5,51199E+12;Prata\n"


def test_contacts_are_uploaded_and_imported_history_takes_only_notes(live, shop, page):
    page.goto("/admin/")
    page.get_by_role("link", name="Import contacts").click()
    upload = {"name": "clientes.csv", "mimeType": "text/csv", "buffer": FILE.encode("cp1252")}
    page.get_by_label("CSV file").set_input_files(upload)
    page.get_by_role("button", name="Import contacts").click()
    expect(page.get_by_text("New: 1")).to_be_visible()
    expect(page.get_by_role("row", name="was rounded by a spreadsheet")).to_contain_text("3")

    with ChatwootStandIn() as chatwoot:
        joao = chatwoot.contact("J.", phone_number="+551191234567")
        chatwoot.conversation(joao, "Cadê meu pedido?", "Chega amanhã.", status="open")
        options = ["--url", chatwoot.url, "--account", ACCOUNT]
        imported = live.run("import_chatwoot", shop.slug, *options, CHATWOOT_TOKEN=chatwoot.key)
    assert imported.returncode == 0, imported.stderr
    (conversation,) = shop.get("conversations")["results"]
    page.goto("/inbox/")
    open_conversation(page, conversation["id"]).fill("Ligar para ele")
    expect(page.get_by_text("a reply here would reach nobody")).to_be_visible()
    page.get_by_role("button", name="Add note").click()
    expect(page.locator(".message.note")).to_contain_text("Ligar para ele")
    page.get_by_role("button", name="Details").click()
    expect(page.locator("#panel").get_by_text("Ouro")).to_be_visible()
    assert serious_findings(page) == []
