"""Each question goes through the real intake, transcription and `local` model."""

import re
import resource
import sys
import time
import uuid
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from django.conf import settings
from django.core.files.base import ContentFile

from agents.attachments.reading import read_next
from agents.attachments.speech.decoding import RATE, decode
from agents.attachments.speech.installation import fetch_speech_model
from agents.attachments.speech.transcribing import LONGEST_SECONDS
from agents.replies.attempt import attempt_reply
from audit.trail import SYSTEM
from benchmarks.quality.cases import HELD_OUT_SHOP, TUNING_SHOP, Case, Desk, shop
from benchmarks.report import table
from benchmarks.voice.speaking import Speaker
from inbox.actions.intake import Incoming, Sender, receive_message
from inbox.models import Channel, Message
from tenants.actions import change_settings
from tenants.lib.text import fold
from tenants.models import Site
from tenants.scope import tenant

SHOPS = {"pt-br": TUNING_SHOP, "en-us": HELD_OUT_SHOP}
HEADER = [
    *("Whisper", "language", "same reply", "same cited answer", "another answer"),
    *("of those, right", "word errors", "median s", "time ÷ audio", "CPU ÷ audio"),
]


@dataclass(frozen=True)
class Reply:
    text: str
    cited: str | None  # None for choices, a handoff or a request to type

    @property
    def is_an_answer(self) -> bool:
        return self.cited is not None


@dataclass(frozen=True)
class Question:
    case: Case
    recording: Path
    seconds: float
    typed: Reply


@dataclass(frozen=True)
class Hearing:
    question: Question
    transcript: str
    reply: Reply
    seconds: float
    cpu_seconds: float


def run(recordings: Path, voices: Path, languages: list[str], sizes: list[str], limit: int) -> None:
    recordings.mkdir(parents=True, exist_ok=True)
    speaker, rows = Speaker(voices), []
    for language in languages:
        desk = shop(SHOPS[language])
        with tenant(desk.organization.pk):
            change_settings(desk.organization, {"inbox_debounce_ms": 0}, actor=SYSTEM)
            questions = _questions(desk, limit, recordings, speaker, language)
            print(f"{language}: {sum(each.seconds for each in questions):.0f} s of audio")
            for size in sizes:
                settings.SPEECH_MODEL = f"openai/whisper-{size}"
                fetch_speech_model()
                rows.append([size, language, *_figures([_speak(desk, q) for q in questions])])
    table("Spoken questions that get the typed question's answer", HEADER, rows)


def _questions(
    desk: Desk, limit: int, recordings: Path, speaker: Speaker, language: str
) -> list[Question]:
    # The other kinds are chat shorthand, follow-ups, or in the other language.
    cases = [case for case in desk.cases if case.kind in ("plain", "lookalike") and not case.before]
    questions = []
    for turn, case in enumerate(cases[:limit]):
        text, path = " ".join(case.says), recordings / f"{case.id}.ogg"
        if not path.exists():
            path.write_bytes(speaker.say(text, language, turn))
        seconds = len(decode(path, LONGEST_SECONDS)) / RATE
        questions.append(Question(case, path, seconds, _reply_to(_send(desk, text))))
    return questions


def _send(desk: Desk, text: str, *files: "ContentFile[bytes]") -> Message:
    incoming = Incoming(Sender(Channel.API.value, uuid.uuid4().hex), text, files=files)
    return receive_message(desk.organization, Site.objects.get(), incoming, actor=SYSTEM)[0]


def _reply_to(message: Message) -> Reply:
    attempt_reply(message.conversation_id)
    reply = message.conversation.messages.filter(id__gt=message.pk, private=False).earliest("id")
    cited = reply.citations.order_by("id").values_list("document__external_id", flat=True).first()
    return Reply(reply.text, cited if reply.is_an_answer else None)


def _speak(desk: Desk, question: Question) -> Hearing:
    message = _send(desk, "", ContentFile(question.recording.read_bytes(), "voice.ogg"))
    started, cpu = time.monotonic(), _cpu_of_children()
    read_next(speech=True)
    seconds, cpu = time.monotonic() - started, _cpu_of_children() - cpu
    hearing = Hearing(question, message.words, _reply_to(message), seconds, cpu)
    if hearing.reply != question.typed:
        print(settings.SPEECH_MODEL, question.recording.stem, hearing.transcript, file=sys.stderr)
    return hearing


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _figures(hearings: list[Hearing]) -> list[str]:
    same = [each.reply for each in hearings if each.reply == each.question.typed]
    same_answers = sum(reply.is_an_answer for reply in same)
    others = [
        (each.question.case, each.reply)
        for each in hearings
        if each.reply.is_an_answer and each.reply != each.question.typed
    ]
    pairs = [(_words(*each.question.case.says), _words(each.transcript)) for each in hearings]
    errors = sum(_edits(*pair) for pair in pairs) / sum(len(said) for said, _heard in pairs)
    audio = sum(each.question.seconds for each in hearings)
    return [
        f"{len(same)} of {len(hearings)}",
        f"{same_answers} of {sum(each.question.typed.is_an_answer for each in hearings)}",
        str(len(others)),
        str(sum(case.is_met_by(reply.cited, reply.text) for case, reply in others)),
        f"{errors:.0%}",
        f"{median(each.seconds for each in hearings):.1f}",
        f"{sum(each.seconds for each in hearings) / audio:.2f}",
        f"{sum(each.cpu_seconds for each in hearings) / audio:.2f}",
    ]


def _words(*texts: str) -> list[str]:
    return re.findall(r"\w+", fold(" ".join(texts)))


def _edits(said: list[str], heard: list[str]) -> int:
    row = list(range(len(heard) + 1))
    for word in said:
        above, row = row, [row[0] + 1]
        for place, other in enumerate(heard):
            row.append(min(above[place] + (word != other), above[place + 1] + 1, row[-1] + 1))
    return row[-1]
