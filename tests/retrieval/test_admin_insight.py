from tests.api import DELIVERY, RETURNS

QUESTION = "como faço para trocar um produto?"
DOCUMENTS = "/admin/retrieval/document/"


def try_search(browser, site_id, reader="agent", question=QUESTION):
    form = {"question": question, "reader": reader, "site": site_id}
    return browser.post("/admin/try-search/", form).context


def titles(hits):
    return [hit.title for hit in hits]


def test_citations_are_counted_within_the_admins_sites(acme):
    acme.post("sites", slug="north")
    returns = acme.learn(*RETURNS)
    acme.learn(*DELIVERY)
    acme.ask(QUESTION), acme.ask(QUESTION, "bia", site="north")
    for browser, count in [(acme.browser(), 2), (acme.browser("admin", sites=["north"]), 1)]:
        listed = browser.get(DOCUMENTS).context["cl"].result_list
        assert [document.times_cited for document in listed] == [0, count]
        passages = browser.get(f"{DOCUMENTS}{returns}/change/").context["passages"]
        assert [(chunk.text, cited) for chunk, cited in passages] == [(RETURNS[1], count)]


def test_the_site_filter_offers_only_the_admins_sites(acme):
    acme.post("sites", slug="south", name="Loja Sul")
    acme.learn(*RETURNS, site="south"), acme.learn(*DELIVERY)
    assert titles(acme.browser().get(f"{DOCUMENTS}?site=south").context["cl"].result_list) == [
        RETURNS[0]
    ]
    page = acme.browser("admin", sites=["default"]).get(f"{DOCUMENTS}?site=south").text
    assert "Loja Sul" not in page and RETURNS[0] not in page


def test_a_search_shows_what_the_threshold_cut(acme):
    acme.learn(*RETURNS), acme.learn(*DELIVERY)
    found = try_search(acme.browser(), acme.get("sites")["results"][0]["id"])
    assert (titles(found["kept"]), titles(found["cut"])) == ([RETURNS[0]], [DELIVERY[0]])


def test_a_search_as_the_agent_reads_no_more_than_either_may(acme):
    site = acme.get("sites")["results"][0]["id"]
    acme.learn(*RETURNS, classification="internal")
    assert titles(try_search(acme.browser(), site, "me")["kept"]) == [RETURNS[0]]
    assert not try_search(acme.browser(), site)["result"].hits
    acme.configure(agent_classifications=["internal"])
    limited = try_search(acme.browser("admin"), site)
    assert limited["agent_sees_more"] and not limited["result"].hits


def test_a_hit_names_its_classification_in_the_admins_language(acme):
    acme.learn(*RETURNS, classification="internal")
    form = {"question": QUESTION, "reader": "me", "site": acme.get("sites")["results"][0]["id"]}
    assert ">Interno</span>" in acme.browser().post("/admin/try-search/", form).text


def test_a_search_stays_in_the_admins_sites(acme, rival):
    south = acme.post("sites", slug="south")["id"]
    browser = acme.browser("admin", sites=["default"])
    for site in (south, rival.get("sites")["results"][0]["id"]):
        assert list(try_search(browser, site)["form"].errors) == ["site"]


def test_a_document_is_unpublished_and_published_again(acme):
    id, form = acme.learn(*RETURNS), {"title": "Trocas", "classification": "public"}
    for is_withheld in (True, False):
        acme.browser().post(f"{DOCUMENTS}{id}/change/", {**form, "is_withheld": is_withheld})
        assert bool(acme.query(QUESTION, answer=False)["results"]) != is_withheld
