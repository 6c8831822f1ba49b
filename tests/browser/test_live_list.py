from playwright.sync_api import expect

from tests.browser.operating import open_conversation

PHONE = {"width": 360, "height": 740}


def test_two_tabs_follow_their_own_lists_over_the_socket_alone(page, shop):
    shop.configure(agent_mode="off")
    first = shop.say("oi", "ana")
    phone = page.context.new_page()
    phone.on("pageerror", page.errors.append)
    phone.set_viewport_size(PHONE)
    phone.goto("/inbox/?view=needs-person&channel=api")
    phone.wait_for_selector("body[data-live=true]")
    fetched = []
    page.context.on("request", lambda request: "ids=" in request.url and fetched.append(request))

    second = shop.say("quero trocar", "bia")
    shop.say("por favor", "bia")
    for tab, order in [(page, [second, first]), (phone, [first, second])]:
        expect(tab.locator(f"#row-{second}")).to_contain_text("por favor")
        expect(tab.locator(f"#row-{second} .unread-count")).to_have_text("2 unread")
        expect(tab.locator("#queue-open .count")).to_have_text("2")
        assert tab.locator(".row").evaluate_all("all => all.map(row => row.id)") == [
            f"row-{id}" for id in order
        ]
    expect(phone).to_have_title("(2) Needs a person · Balcão")
    expect(phone.locator(f"#row-{second}")).to_have_attribute(
        "href", f"/inbox/{second}/?view=needs-person&channel=api"
    )

    open_conversation(page, second)
    expect(phone.locator(f"#row-{second} .unread-count")).to_have_count(0)
    shop.post(f"conversations/{first}/resolve")
    expect(phone.locator(f"#row-{first}")).to_have_count(0)
    expect(phone.locator("#queue-resolved .count")).to_have_text("1")
    expect(phone).to_have_title("(1) Needs a person · Balcão")
    assert fetched == []


def test_a_row_that_was_asked_for_as_the_socket_dropped_comes_by_request(page, shop):
    shop.configure(agent_mode="off")
    dropped = []

    def drop_when_asked(ours):
        server = ours.connect_to_server()

        def pass_on(text):
            if '"rows"' not in text:
                return server.send(text)
            dropped.append(text)
            return ours.close()

        ours.on_message(pass_on)

    page.route_web_socket("**/ws/inbox/", drop_when_asked)
    page.reload()
    page.wait_for_selector("body[data-live=true]")
    with page.expect_request(lambda request: "ids=" in request.url):
        id = shop.say("oi")
    expect(page.locator(f"#row-{id}")).to_be_visible()
    expect(page.locator("#queue-open .count")).to_have_text("1")
    assert dropped
