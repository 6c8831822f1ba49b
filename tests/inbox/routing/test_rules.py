from inbox.routing import tasks
from tests.forms import Form
from tests.inbox.pages import label, press


def test_rules_run_in_order_and_leave_their_names(acme, desk):
    acme.post("sites", slug="north")
    money = label(acme, "money")
    desk.hire("ana")
    desk.hire("bia")
    desk.team("Support", "ana", is_default=True)
    billing = desk.team("Billing", "bia")
    desk.rule("Too early", "customer_message", {"label": "money"}, priority="low")
    desk.rule(
        "Bills", "customer_message", {"text_contains": "Cobrança  dupla"}, add_labels=["money"]
    )
    desk.rule("Hurry", "customer_message", {"label": "money"}, priority="high")
    desk.rule("Northern", "created", {"site": "north", "channel": "api"}, add_labels=["new"])
    desk.rule("Upset", "handed_off", {"reason": "FRUSTRATION"}, priority="urgent")
    to_billing = desk.rule("To billing", "handed_off", {"label": "money"}, team_id=billing)

    id = acme.say("oi", "a")
    for _again in range(2):
        acme.say("veio uma COBRANCA dupla", "a")
    shown = acme.conversation(id)
    assert (shown["labels"], shown["priority"], shown["owner"]) == (["money"], "high", "ai")
    assert desk.lines(id) == ["A rule was applied: Bills", "A rule was applied: Hurry"]
    desk.call_people(id)
    assert (desk.who_has(id), desk.team_of(id)) == (["bia"], "Billing")
    assert "The rule “To billing” was applied" in acme.browser().get(f"/inbox/{id}/").text
    north = desk.hand_off("b", site="north")
    assert (acme.conversation(north)["labels"], desk.team_of(north)) == (["new"], "Support")

    acme.browser().post(f"/admin/inbox/label/{money}/delete/", {"post": "yes"})
    assert acme.get(f"rules/{to_billing}")["is_active"] is False
    assert desk.team_of(desk.hand_off("c")) == "Support"


def test_a_rule_names_a_person_within_their_capacity_and_takes_nothing_from_one(acme, desk):
    acme.configure(routing_needs_presence=True)
    desk.hire("ana", capacity=1)
    desk.hire("bia")
    desk.rule(
        "Legal", "customer_message", {"text_contains": "advogado"}, assignee_id=desk.ids["ana"]
    )
    taken = acme.say("oi", "taken")
    acme.patch(f"conversations/{taken}", assignee_id=desk.ids["bia"])
    _taken, first, second = (acme.say("meu advogado", name) for name in ("taken", "a", "b"))
    tasks.sweep()
    assert desk.who_has(taken, first, second) == ["bia", "ana", None]
    assert acme.conversation(second)["owner"] == "human"
    acme.post(f"conversations/{first}/resolve")
    assert desk.who_has(second) == ["ana"]


def test_a_message_undoes_no_transfer(acme, desk):
    desk.hire("ana")
    desk.hire("bia")
    support, billing = desk.team("Support", "bia", is_default=True), desk.team("Billing")
    desk.rule("Bills", "customer_message", {"text_contains": "boleto"}, team_id=billing)
    desk.rule("Big", "customer_message", {"text_contains": "atacado"}, assignee_id=desk.ids["ana"])
    moved, given_back = desk.hand_off("a", "boleto"), acme.say("atacado", "b")
    tasks.sweep()
    acme.post(f"conversations/{moved}/transfer", team_id=support)
    press(desk.browser("ana"), given_back, "assign", assignee=0)
    acme.say("o boleto", "a")
    acme.say("atacado!", "b")
    tasks.sweep()
    assert (desk.team_of(moved), desk.who_has(moved, given_back)) == ("Support", ["bia", "bia"])
    acme.post(f"conversations/{moved}/resolve")
    assert desk.team_of(acme.say("outro boleto", "a")) == "Billing"


def test_rules_are_kept_as_given_and_bad_ones_refused(acme, desk, rival):
    vip = label(acme, "VIP")
    page = Form(acme.browser(), "/admin/inbox/rule/add/")
    assert "at least one thing" in page.send(name="Big", when="created").text
    assert page.send(name="Big", when="created", text_contains="atacado", add_label_ids=[vip]).url
    (rule,) = acme.get("rules")["results"]
    assert (rule["if"], rule["then"]) == ({"text_contains": "atacado"}, {"add_labels": ["VIP"]})
    changed = acme.patch(f"rules/{rule['id']}", then={"priority": "low"})
    assert changed == rule | {"then": {"priority": "low"}}

    theirs = rival.post("teams", name="Theirs")["id"]
    good = {"name": "n", "when": "created", "then": {"priority": "low"}}
    for bad in [
        {"when": "resolved"},
        {"then": {"add_labels": ["unborn"], "team_id": theirs}},
        *(
            {"if": each}
            for each in ({"label": "none"}, {"colour": "red"}, 7, {"text_contains": " "})
        ),
        *({"then": each} for each in ({}, [], None, {"team_id": theirs}, {"assignee_id": 0})),
    ]:
        assert acme.request("POST", "rules", good | bad).status_code == 400, bad
    acme.ok("DELETE", f"rules/{rule['id']}")
    assert acme.get("rules")["results"] == []
    made = acme.post("rules", **good | {"then": {"add_labels": ["vip", "Novo", "novo"]}})
    labels = sorted(each["name"] for each in acme.get("labels")["results"])
    assert made["then"]["add_labels"] == labels == ["Novo", "VIP"]


def test_a_new_rule_goes_after_one_in_the_highest_position_and_can_be_written_back(acme):
    acme.post("rules", name="End", when="created", then={"priority": "low"}, position=1_000_000)
    new = acme.post("rules", name="After", when="created", then={"priority": "high"})

    assert acme.patch(f"rules/{new['id']}", position=new["position"]) == new
    assert acme.conversation(acme.say("oi"))["priority"] == "high"
