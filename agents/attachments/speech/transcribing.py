"""A voice note's words: from the organization's provider if it chose so, or else from Whisper."""

from pathlib import Path
from tempfile import TemporaryFile

from agents.attachments import providers
from agents.attachments.result import Result, result_of
from agents.attachments.speech.installation import fetch_speech_model, is_installed
from inbox.models import Attachment
from inbox.models.attachment import TextStatus
from inbox.notices import customer_language
from tenants.lib import sandbox
from tenants.models.settings import Transcriber
from tenants.postgres.pool import release_connection

LONGEST_SECONDS = 300
MAX_SECONDS = 600
MAX_MEMORY_BYTES = 4 * 2**30  # of address space, of which whisper-small uses under a quarter
WITHOUT_SPEECH = {
    "nothing": Result(TextStatus.EMPTY),
    "too_long": Result(TextStatus.TOO_LONG),
    "damaged": Result(TextStatus.DAMAGED),
    "video": Result(""),
}


def transcribe(attachment: Attachment, path: Path) -> Result:
    organization = attachment.organization
    profile = organization.model_profile
    can_hear = profile.hears or profile.has_transcription_route
    uses_provider = can_hear and organization.agent_transcriber == Transcriber.PROVIDER
    # Silence, a video or a damaged file is worth neither a request nor a download.
    if uses_provider or not is_installed():
        finding, wav = _in_a_child("wav", path)
        if finding in WITHOUT_SPEECH:
            return WITHOUT_SPEECH[finding]
        if uses_provider and (text := providers.transcribe_speech(attachment, wav)) is not None:
            return _heard(text)
    language = customer_language(attachment.message.conversation)[:2]
    release_connection()
    finding, words = _in_a_child("words", path, fetch_speech_model(), language)
    return WITHOUT_SPEECH.get(finding) or _heard(words.decode())


def _heard(words: str) -> Result:
    result = result_of(words)
    return result if result.text else Result(TextStatus.UNCLEAR)


def _in_a_child(wanted: str, path: Path, *more: object) -> tuple[str, bytes]:
    with TemporaryFile() as output:  # it has no name, so a killed worker leaves no speech behind
        arguments = [wanted, path, LONGEST_SECONDS, *more]
        limits = {"seconds": MAX_SECONDS, "memory": MAX_MEMORY_BYTES}
        try:
            sandbox.run("agents.attachments.speech.child", arguments, output, **limits)
        except sandbox.Crashed:
            return "damaged", b""
        output.seek(0)
        return output.readline().decode().strip(), output.read()
