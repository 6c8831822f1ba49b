"""A restore does not bring back someone who was erased after its backup."""

import shutil
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from config.ops.backups import database as owner
from config.ops.backups.erasures import record, repeating
from config.ops.backups.erasures.record import Erasure, Row
from inbox.models import Contact
from tests.config.backups.helpers import said, stored
from tests.dump import tables_holding
from tests.inbox.outbox.worker import run_outbox
from tests.inbox.test_attachments import file, send_files
from tests.inbox.whatsapp.conftest import meta, number  # noqa: F401
from tests.inbox.whatsapp.number import ANA


def contact_of(shop, conversation_id):
    return shop.conversation(conversation_id)["contact"]["id"]


def erase(shop, conversation_id):
    shop.ok("DELETE", f"contacts/{contact_of(shop, conversation_id)}")


def ids_of(shop):
    return {each["id"] for each in shop.get("conversations")["results"]}


@pytest.fixture
def home_record(settings):
    return settings.HOME.path / record.name_for(settings.SECRET_KEY)


def test_the_homes_record_erases_them_again_and_nobody_else(
    acme,
    rival,
    number,  # noqa: F811
    archive,
    move_out,
    home_record,
    tmp_path,
):
    acme.post("sites", slug="outlet", name="Outlet")
    person = {"external_id": "zqana", "name": "Zqana", "email": "zqana@example.com"}
    held = acme.say("zqana", person)
    acme.post(f"conversations/{held}/legal-hold")
    with_file = send_files(acme, file("zqana.png")).json()["conversation_id"]
    with acme.scope():
        never_wrote = Contact.objects.create(organization=acme.organization, name="Zqana Silva").pk
    there, here = acme.say("zqana", "both", site="outlet"), acme.say("fica", "both")
    kept, theirs = acme.say("oi", "bia"), rival.say("oi", "ana")
    number.tell(ANA.says("zqana"))  # no worker has stored it yet
    said("backup", archive)

    acme.ok("DELETE", f"conversations/{held}/legal-hold")
    for other in (contact_of(acme, with_file), never_wrote):
        acme.post(f"contacts/{contact_of(acme, held)}/merge", other_id=other)
    erase(acme, held)
    erase(acme.with_key("admin", sites=["outlet"]), there)
    run_outbox()
    erase(acme, max(ids_of(acme)))
    assert "zqana" not in home_record.read_text().lower() and not tables_holding("zqana")

    move_out()
    assert "Repeated 3 erasure(s)" in said("restore", archive)
    assert not tables_holding("zqana") and not stored(tmp_path)
    assert (ids_of(acme), ids_of(rival)) == ({here, kept}, {theirs})


def test_a_newer_backup_has_the_record_which_outlives_the_restore(
    acme, passphrase, move_out, home_record, tmp_path
):
    older, newer, latest = (tmp_path / f"{name}.tar.gz.age" for name in ("1", "2", "3"))
    ana = acme.say("zqana")
    said("backup", older)
    bia = acme.say("zqbia", "bia")
    for id in (ana, bia):
        erase(acme, id)
    said("backup", newer)
    home_record.unlink()
    (tmp_path / "other.tar.gz").write_text("not ours")

    move_out()
    output = said("restore", older)
    assert f"Repeated 1 erasure(s). The newest record of them is {newer}" in output
    assert "not searched for erasures" in output and not tables_holding("zqana")

    # Bia's ids are given out again, to someone whom her erasure must not touch.
    assert acme.say("oi", "caio") == bia
    erasures = record.read(home_record, "").erasures
    owner.run("TRUNCATE config_erasureentry")
    assert repeating.repeat(erasures, is_running=True) == 0 and ids_of(acme) == {bia}
    said("backup", latest)
    assert {row.id for each in erasures for row in each.conversations} == {ana, bia}


def test_with_no_record_it_says_so_and_one_that_turns_up_is_applied(
    acme, archive, move_out, home_record, tmp_path
):
    ana = acme.say("zqana")
    said("backup", archive)
    erase(acme, ana)
    (old_home := tmp_path / "old-home").mkdir()
    shutil.move(home_record, old_home)

    move_out()
    (empty := tmp_path / "empty").mkdir()
    with pytest.raises(CommandError, match=r"nothing was restored: .* has no record of erasures"):
        said("restore", archive, "--erasures", empty)
    assert "no record of erasures was found" in said("restore", archive)
    assert ids_of(acme) == {ana}
    connection.close()
    assert "Repeated 1 erasure(s)" in said("erase_again", old_home)
    assert not tables_holding("zqana") and home_record.exists()

    # Someone who comes back of their own accord stays.
    returned = acme.say("voltei")
    assert "Repeated 0 erasure(s)" in said("erase_again", old_home)
    assert ids_of(acme) == {returned}


def test_an_erasure_from_before_the_record_spares_whoever_got_its_ids_later(acme):
    def from_the_audit_trail(conversation_id, delay):
        (made_at,) = owner.run("SELECT min(created_at) FROM inbox_contact")
        return Erasure(
            organization_id=acme.organization.pk,
            erased_at=made_at + delay,
            contact=Row(id=contact_of(acme, conversation_id)),
            conversations=[Row(id=conversation_id)],
        )

    id, minute = acme.say("oi"), timedelta(minutes=1)
    assert repeating.repeat([from_the_audit_trail(id, -minute)], is_running=True) == 0
    assert repeating.repeat([from_the_audit_trail(id, minute)], is_running=True) == 1
    assert not ids_of(acme)


def test_a_repeat_spares_what_they_wrote_since_and_adds_nothing_to_the_record(acme):
    before = acme.say("zqana")
    acme.post(f"conversations/{before}/resolve")
    erasure = Erasure(
        organization_id=acme.organization.pk,
        erased_at=timezone.now(),
        contact=Row(id=contact_of(acme, before)),
        conversations=[Row(id=before)],
    )
    acme.post("sites", slug="outlet", name="Outlet")
    since = acme.say("voltei", site="outlet")
    assert repeating.repeat([erasure], is_running=True) == 1 and ids_of(acme) == {since}
    assert record.in_database("default").erasures == [erasure]
