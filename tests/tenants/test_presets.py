import pytest

from inbox.models import Label, Labelling, SavedReply
from tests.tenants.people import events

PRESETS = [
    (Label, "label", {"name": "VIP", "colour": "red"}),
    (SavedReply, "saved_reply", {"shortcut": "Olá", "text": "Olá, {name}!"}),
]


@pytest.mark.parametrize(("model", "action", "form"), PRESETS)
def test_a_preset_is_added_once_per_organization_and_deleted(acme, rival, model, action, form):
    pages, browser = f"/admin/inbox/{model._meta.model_name}/", acme.browser()
    lower = {name: value.lower() for name, value in form.items()}
    assert browser.post(f"{pages}add/", form).status_code == 302
    assert browser.post(f"{pages}add/", lower).context["errors"]
    assert rival.browser().post(f"{pages}add/", form).status_code == 302
    (saved,) = events(acme, f"{action}.saved")
    browser.post(
        pages, {"action": "delete_selected", "_selected_action": saved.target_id, "post": 1}
    )
    assert [event.target_id for event in events(acme, f"{action}.deleted")] == [saved.target_id]
    with acme.scope():
        assert not model.objects.exists()


def test_only_an_admin_of_every_site_deletes_a_label_in_use(acme):
    acme.post("sites", slug="north")
    with acme.scope():
        label = Label.objects.create(organization=acme.organization, name="VIP")
    conversation_id = acme.say("oi")
    with acme.scope():
        Labelling.objects.create(
            organization=acme.organization, label=label, conversation_id=conversation_id
        )
    page, limited = f"/admin/inbox/label/{label.pk}/delete/", acme.browser("admin", sites=["north"])
    assert limited.get(page).status_code == limited.post(page, {"post": 1}).status_code == 403
    assert acme.browser().post(page, {"post": 1}).status_code == 302
    assert acme.conversation(conversation_id)["status"] == "open"
