"""With the real whisper-tiny, except where what it hears does not matter."""

import json
import threading
from datetime import timedelta

import numpy as np
import pytest
from django.db.models import F

from agents.attachments import queue, reading
from agents.attachments.result import Result
from agents.attachments.speech import transcribing
from agents.models import Outcome
from agents.tasks import read_attachment
from audit.models import Event
from inbox.models import Attachment, Conversation
from tests.agents.attachments.customer import (
    DELIVERY_CLIP,
    RETURNS_CLIP,
    last_file,
    read_files,
    samples_of,
    send,
    send_and_wait,
)
from tests.agents.attachments.sound import RATE, noise, recording, silence
from tests.api import DELIVERY, RETURNS, eventually
from tests.standins.script import HttpError, Turn, call
from tests.standins.shop import QUESTION, runs, told
from tests.standins.store import Store

pytest_plugins = ["tests.standins.fixtures"]
pytestmark = pytest.mark.usefixtures("patient_readers")

SAID = "qual o prazo de entrega para Xique-Xique?"
HEARD = Result("ready", SAID)


@pytest.fixture
def shop(acme):
    acme.learn(*DELIVERY)
    acme.learn(*RETURNS)
    return acme


@pytest.fixture
def hearing(monkeypatch):
    """What the next transcriptions come to, in place of Whisper: a result, or a function."""
    results = []

    def transcribe(attachment, path):
        result = results.pop(0) if results else HEARD
        return (result() if callable(result) else result) or HEARD

    monkeypatch.setattr(reading, "transcribe", transcribe)
    return results


def let_pass(shop, **duration):
    past = timedelta(**duration)
    with shop.scope():
        Attachment.objects.update(**{n: F(n) - past for n in ("text_asked_at", "text_due_at")})
        Conversation.objects.update(reply_due_at=F("reply_due_at") - past)


def summary(shop, id):
    return shop.conversation(id)["handoff"]["summary"]


def test_a_voice_note_is_answered_with_its_burst_and_can_be_read_and_found(shop, rival):
    id = shop.say("oi")
    send(shop, DELIVERY_CLIP)
    assert (last_file(shop, id)["text"], last_file(shop, id)["text_status"]) == (None, "pending")
    assert shop.run_agent(id) is None and told(shop, id) == []
    read_files()
    assert [each["id"] for each in shop.get("conversations?q=interior")["results"]] == [id]
    assert rival.get("conversations?q=interior")["results"] == []
    assert shop.run_agent(id) == Outcome.REPLIED
    (answer,) = told(shop, id)
    assert "10 dias úteis" in answer
    transcript = last_file(shop, id)["text"]
    assert "prazo de entrega para o interior" in transcript
    assert transcript in shop.browser().get(f"/inbox/{id}/").text.partition("<audio")[2]


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("mp3", {}),
        ("wav", {}),
        ("m4a", {"brand": "mp42"}),  # as Android's recorder writes it
        ("webm", {"live": "1"}),  # a browser's has no length
    ],
)
def test_each_format_is_heard_in_its_own_language_and_gets_a_player(acme, kind, options):
    id = send(acme, recording(samples_of(RETURNS_CLIP), kind, **options))
    read_files()
    file = last_file(acme, id)
    assert "return a product" in file["text"] and file["content_type"].startswith("audio/")


def test_a_flaw_in_an_mp3_costs_only_its_own_stretch(tmp_path):
    def seconds(content):
        (tmp_path / "note").write_bytes(content)
        return len(samples_of(tmp_path / "note")) / RATE

    mp3 = recording(noise(3 * RATE), "mp3")
    middle = len(mp3) // 2
    holed = mp3[:middle] + b"\x11" * 300 + mp3[middle + 300 :]
    lengths = [seconds(each) for each in (mp3 + bytes(2000), holed, mp3 + mp3)]
    assert lengths == pytest.approx([3, 3, 6], abs=0.3)


def test_a_long_note_is_heard_to_its_end(acme):
    question = samples_of(RETURNS_CLIP)
    id = send(acme, recording(np.concatenate([question, silence(30), question]), "wav"))
    read_files()
    assert last_file(acme, id)["text"].count("return a product") == 2


def test_silence_gets_a_request_to_type_and_then_noise_gets_a_person(acme):
    id = send_and_wait(acme, recording(silence(2)))
    assert "Escreva a sua pergunta" in told(acme, id)[0]
    assert acme.conversation(id)["handoff"] is None
    hum = 0.3 * np.sin(np.arange(3 * RATE) * 2 * np.pi * 120 / RATE)
    send_and_wait(acme, recording(noise(len(hum)) + hum))
    assert (last_file(acme, id)["text"], last_file(acme, id)["text_status"]) == (None, "empty")
    assert "duas vezes" in summary(acme, id)


def test_a_voice_that_says_no_words_gets_no_transcript(acme):
    backwards = np.concatenate([samples_of(RETURNS_CLIP), samples_of(DELIVERY_CLIP)])[::-1]
    id = send(acme, recording(backwards))
    read_files()
    assert (last_file(acme, id)["text"], last_file(acme, id)["text_status"]) == (None, "unclear")


def test_a_typed_question_is_answered_beside_silence_but_not_beside_lost_words(shop, hearing):
    hearing += [Result("empty"), Result("unclear"), Result("unclear")]
    beside_silence = send_and_wait(shop, DELIVERY_CLIP, text="qual o prazo de entrega?")
    assert "5 dias" in told(shop, beside_silence)[0]
    beside_words = send_and_wait(shop, DELIVERY_CLIP, "bia", text="qual o prazo de entrega?")
    assert "não entendeu um dos áudios" in summary(shop, beside_words)
    assert "Escreva a sua pergunta" in told(shop, send_and_wait(shop, DELIVERY_CLIP, "caio"))[0]


def test_what_cannot_be_transcribed_goes_to_a_person(acme, monkeypatch, settings, tmp_path):
    monkeypatch.setattr(transcribing, "LONGEST_SECONDS", 5)
    settings.SPEECH_MODEL, settings.MODELS_DIR = str(tmp_path), tmp_path / "models"  # no Whisper
    files = {
        "damaged": b"OggS" + bytes(500),
        "too_long": recording(silence(6)),
        None: recording(samples_of(RETURNS_CLIP), "webm", with_video=True),
        "failed": RETURNS_CLIP,
    }
    for status, content in files.items():
        id = send_and_wait(acme, content, str(status))
        assert last_file(acme, id)["text_status"] == status
        assert acme.conversation(id)["handoff"]["reason"] == "NEEDS_ACTION" and told(acme, id)


def test_with_transcription_off_a_person_listens(acme):
    acme.configure(agent_transcriber="off")
    id = send_and_wait(acme, DELIVERY_CLIP)
    assert last_file(acme, id)["text_status"] is None and acme.conversation(id)["handoff"]


def test_a_late_transcript_gets_a_person_and_still_reaches_them(acme, hearing):
    id = send(acme, DELIVERY_CLIP)
    assert acme.run_agent(id) is None
    let_pass(acme, minutes=3)
    assert acme.run_agent(id) == Outcome.HANDED_OFF and "a tempo" in summary(acme, id)
    read_files()
    assert last_file(acme, id)["text"] == SAID
    assert acme.run_agent(id) is None and len(told(acme, id)) == 1


def test_a_slow_transcription_holds_up_no_task_and_no_other_customer(shop, hearing):
    has_begun, may_end = threading.Event(), threading.Event()
    hearing.append(lambda: has_begun.set() or (may_end.wait(40) and None))
    slow = send(shop, DELIVERY_CLIP)
    read_attachment(True)
    assert has_begun.wait(40)
    assert told(shop, shop.ask("como faço para trocar um produto?", "bia"))
    assert last_file(shop, send_and_wait(shop, DELIVERY_CLIP, "caio"))["text"] == SAID
    assert last_file(shop, slow)["text"] is None
    may_end.set()
    eventually(lambda: last_file(shop, slow)["text"])


def test_a_dead_workers_note_is_taken_again_but_not_for_ever(acme, hearing):
    def die(times):
        for _ in range(times):
            with acme.scope():
                assert queue.claim(Attachment.objects.latest("id").pk)
            assert not reading.read_next(speech=True)
            let_pass(acme, seconds=30)
        read_files()

    once = send(acme, DELIVERY_CLIP)
    die(1)
    always = send(acme, DELIVERY_CLIP, "bia")
    die(3)
    assert [last_file(acme, id)["text_status"] for id in (once, always)] == ["ready", "failed"]


def test_a_rule_about_words_follows_a_transcript(acme, hearing):
    about = {"if": {"text_contains": "xique-xique"}}
    acme.post("rules", name="Far", when="created", then={"priority": "high"}, **about)
    id = send(acme, DELIVERY_CLIP)
    read_files()
    assert acme.conversation(id)["priority"] == "high"


def test_a_spoken_order_number_changes_nothing_without_approval(acme, hearing, settings):
    settings.ALLOW_PRIVATE_URLS = True
    request = "quero cancelar o pedido 48213"
    hearing.append(Result("ready", request))
    with Store() as store:
        store.add_cancel(acme, approval=False)
        id = send_and_wait(acme, DELIVERY_CLIP)
        assert acme.conversation(id)["pending_action"]["arguments"] == {"order": "48213"}
        assert not store.requests
        acme.post(f"conversations/{id}/resolve")
        acme.ask(request)
        assert store.cancelled == [("ana", "48213")]


def test_export_and_erasure_reach_a_transcript_even_one_being_made(acme, hearing):
    id = send_and_wait(acme, DELIVERY_CLIP)
    contact = f"contacts/{acme.conversation(id)['contact']['id']}"
    export = json.loads(acme.request("GET", f"{contact}/export").getvalue())
    assert export["conversations"][0]["messages"][0]["attachments"][0]["text"] == SAID
    send(acme, DELIVERY_CLIP)
    hearing.append(lambda: acme.ok("DELETE", contact) and None)
    read_files()
    with acme.scope():
        assert not Attachment.objects.exists()
        (event,) = Event.objects.filter(action="message.file_read")
    assert event.data == {"conversation_id": id, "status": "ready"}


def test_a_blocked_contact_costs_no_transcription(acme):
    id = acme.say("oi")
    acme.post(f"contacts/{acme.conversation(id)['contact']['id']}/block")
    send(acme, DELIVERY_CLIP)
    assert last_file(acme, id)["text_status"] is None


@pytest.mark.parametrize("provider", ["gemini", "openai"])
def test_the_provider_transcribes_if_chosen_and_is_never_sent_silence(stocked, model, provider):
    stocked.configure(agent_transcriber="provider")
    send_and_wait(stocked, recording(silence(1)), "bia")
    assert model.requests == []
    is_gemini = provider == "gemini"
    model.script += [call("file_text", {"text": QUESTION}) if is_gemini else Turn(text=QUESTION)]
    id = send_and_wait(stocked, DELIVERY_CLIP)
    assert last_file(stocked, id)["text"] == QUESTION
    assert f"may be wrong:] {QUESTION}" in model.chats[-1][-1][1]
    assert [run.outcome for run in runs(stocked)][-2:] == ["read_file", "replied"]


def test_a_recording_leaves_only_if_chosen_and_whisper_covers_for_the_provider(stocked, model):
    send_and_wait(stocked, RETURNS_CLIP)
    assert len(model.requests) == 1 and b"audio/" not in model.requests[0].content
    stocked.configure(agent_transcriber="provider")
    model.script += [HttpError(500)]
    id = send_and_wait(stocked, RETURNS_CLIP, "bia")
    assert b"audio/wav" in model.requests[1].content
    assert "return a product" in last_file(stocked, id)["text"] and stocked.messages(id, "ai")


@pytest.mark.parametrize("provider", ["gemini"])
def test_a_providers_prose_is_not_the_customers_words(stocked, model):
    stocked.configure(agent_transcriber="provider")
    model.script += [Turn(text="I can't hear anything.")]
    id = send(stocked, RETURNS_CLIP)
    read_files()
    assert len(model.requests) == 1 and "return a product" in last_file(stocked, id)["text"]
