from datetime import timedelta

from django.utils import timezone

from config.ops.backups import restoring
from inbox.channels import polling
from inbox.channels.email.incoming import fetching
from inbox.models import ChannelAccount, Fingerprint
from tests.inbox.email.mails import mail, reply_to
from tests.inbox.email.shop import Shop
from tests.inbox.outbox.worker import run_outbox


def test_only_what_comes_after_connecting_is_fetched_and_nothing_is_changed(acme, smtp, imap):
    imap.deliver(mail("Old and unread"))
    shop = Shop(acme, smtp, imap)
    first = mail("New")
    imap.deliver(first)
    imap.deliver(reply_to(first, "Read by a colleague"), flags=[r"\Seen"])
    before = imap.contents()
    for _ in range(3):
        shop.poll()
    assert shop.threads == [["New", "Read by a colleague"]]
    assert imap.contents() == before


def test_a_new_uidvalidity_repeats_nothing_and_loses_nothing(acme, smtp, imap, monkeypatch):
    monkeypatch.setattr(fetching, "SUMMARIES_AT_ONCE", 2)
    monkeypatch.setattr(fetching, "NOTED_AT_CONNECTING", 1)
    imap.deliver(*(mail(f"Old {n}") for n in range(3)))
    shop = Shop(acme, smtp, imap)
    imap.deliver(mail("Kept", Message_ID=None), mail("Erased", sender="bia@x.example"))
    shop.poll()
    contacts = {each["contact"]["email"]: each["contact"]["id"] for each in shop.conversations}
    acme.ok("DELETE", f"contacts/{contacts['bia@x.example']}")
    imap.renumber(mail("Came meanwhile"))
    shop.poll()
    assert shop.threads == [["Kept"], ["Came meanwhile"]]


def test_a_new_uidvalidity_before_the_first_poll_brings_no_old_mail(acme, smtp, imap):
    imap.deliver(mail("Old"))
    shop = Shop(acme, smtp, imap)
    imap.renumber(mail("New"))
    shop.poll()
    assert shop.threads == [["New"]]


def test_mail_that_people_move_about_is_not_taken_for_new(polled, imap):
    sent = mail("Once")
    imap.deliver(sent)
    polled.poll()
    with imap.client() as client:
        client.select_folder("INBOX")
        client.delete_messages(client.search("ALL"))
        client.expunge()
    imap.deliver(sent)
    imap.deliver(mail("From the archive"), msg_time=timezone.now() - timedelta(days=2))
    polled.poll()
    polled.receive(sent)
    assert polled.threads == [["Once"]]


def test_a_poll_that_dies_or_is_overtaken_stores_nothing_twice(acme, polled, imap):
    imap.deliver(mail("One"))
    with acme.scope():
        slow = polling.claim(polled.id)
    imap.deliver(mail("Two"))
    polled.poll()
    with acme.scope():
        polling.poll(slow)
    polled.poll()
    assert polled.threads == [["One"], ["Two"]]


def test_an_oversized_or_withheld_mail_is_a_notice_and_holds_up_no_other(polled, imap, monkeypatch):
    monkeypatch.setattr(fetching, "MAX_MAIL_BYTES", 1000)
    imap.deliver(mail("Damaged", "First"), mail("x " * 1000, "Second"), mail("Fine", "Third"))
    imap.failing = rb"FETCH 101 \(BODY.PEEK\[\]"
    for _ in range(3):
        polled.poll()
    assert [(each["subject"], each["owner"]) for each in polled.conversations] == [
        ("First", "human"),
        ("Second", "human"),
        ("Third", "ai"),
    ]
    assert "would not hand over" in polled.threads[0][0] and "40 MB" in polled.threads[1][0]


def test_a_mail_whose_very_headers_end_the_session_holds_up_no_other(polled, imap):
    imap.deliver(*(mail(text, sender=f"{text}@x.example") for text in ("one", "damaged", "three")))
    imap.failing = rb"FETCH (\S*,)?102\b"
    for _ in range(3):
        polled.poll()
    notice, one, three = sorted(polled.threads)
    assert (one, three) == (["one"], ["three"]) and "would not hand over" in notice[0]


def test_two_mails_of_a_form_that_begin_alike_are_both_stored(polled, imap):
    for question in "One?", "Two?":
        text = "A long preamble.\n" * 100 + question
        imap.deliver(mail(text, Message_ID=None, Date="Mon, 2 Mar 2026 10:00:00 -0300"))
        polled.poll()
    assert [thread[0][-4:] for thread in polled.threads] == ["One?", "Two?"]


def test_a_refused_login_breaks_the_channel_and_a_busy_server_does_not(polled, imap):
    imap.deliver(mail("Waits"))
    for refusal, status in ("[UNAVAILABLE] Later", "ok"), ("Wrong", "broken"), (None, "ok"):
        imap.refusal = refusal
        polled.poll()
        assert polled.account["status"] == status
    assert polled.threads == [["Waits"]]


def test_a_long_outage_is_shown_and_loses_nothing(acme, polled, imap):
    imap.deliver(mail("Waits"))
    imap.stop()
    polled.poll()
    assert polled.account["status"] == "ok"
    with acme.scope():
        ChannelAccount.objects.update(last_heard_at=timezone.now() - timedelta(minutes=11))
    polled.poll()
    assert "out of reach" in polled.account["error"]
    imap.start()
    polled.poll()
    assert polled.account["status"] == "ok" and polled.threads == [["Waits"]]


def test_a_change_of_settings_keeps_the_place_and_connecting_again_does_not(
    acme, smtp, polled, imap
):
    imap.deliver(mail("Before the change"))
    acme.patch(f"channels/{polled.id}", poll_seconds=5)
    polled.poll()
    acme.ok("DELETE", f"channels/{polled.id}")
    imap.deliver(mail("While disconnected"))
    Shop(acme, smtp, imap).poll()
    assert polled.threads == [["Before the change"]]


def test_a_mailbox_that_is_only_forwarded_is_not_polled(shop):
    run_outbox()
    assert (shop.account["last_heard_at"], shop.account["imap_host"]) == (None, None)


def test_an_erased_persons_mail_is_not_fetched_again_after_a_restore(acme, polled, imap):
    with acme.scope():
        cursor = ChannelAccount.objects.get().poll_cursor
    imap.deliver(mail("Forget me"), msg_time=timezone.now() - timedelta(minutes=1))
    polled.poll()
    acme.ok("DELETE", f"contacts/{polled.conversations[0]['contact']['id']}")
    imap.deliver(mail("Keep me"), msg_time=timezone.now() - timedelta(minutes=1))
    with acme.scope():  # as a backup from before both had them
        ChannelAccount.objects.update(poll_cursor=cursor)
        Fingerprint.objects.all().delete()
    restoring._doubt_unsent_messages()
    polled.poll()
    assert polled.threads == [["Keep me"]]


def test_mail_since_a_restored_backup_goes_to_a_person_who_can_see_if_it_was_answered(polled, imap):
    imap.deliver(mail("Since the backup"), msg_time=timezone.now() - timedelta(minutes=1))
    restoring._doubt_unsent_messages()
    imap.deliver(mail("Since the restore"))
    polled.poll()
    assert [each["owner"] for each in polled.conversations] == ["human", "ai"]
