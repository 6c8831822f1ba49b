"""The sandboxed side of a transcription. Its arguments, before the sandbox's own:

    wav RECORDING LONGEST_SECONDS
    words RECORDING LONGEST_SECONDS MODEL_FOLDER LANGUAGE

It prints what it found on one line. If that is "speech", the rest is the speech as a WAV file, or
its words.
"""

import io
import os
import sys
import wave
from pathlib import Path

from tenants.lib.sandbox import restrained

LOUDEST = 32767


def listen(wanted: str, recording: str, longest_seconds: str, *whisper: str) -> tuple[str, bytes]:
    from agents.attachments.speech import decoding
    from agents.attachments.speech.voice_activity import speech_in

    try:
        pieces = speech_in(decoding.decode(Path(recording), int(longest_seconds)))
    except decoding.Damaged:
        return "damaged", b""
    except decoding.TooLong:
        return "too_long", b""
    except decoding.HasVideo:
        return "video", b""
    if not pieces:
        return "nothing", b""
    if wanted == "words":
        from agents.attachments.speech.whisper import Whisper

        folder, language = whisper
        return "speech", Whisper(Path(folder)).transcribe(pieces, language).encode()
    wav = io.BytesIO()
    with wave.open(wav, "wb") as file:
        file.setparams((1, 2, decoding.RATE, 0, "NONE", ""))
        for piece in pieces:
            file.writeframes((piece * LOUDEST).astype("<i2").tobytes())
    return "speech", wav.getvalue()


if __name__ == "__main__":
    # Otherwise each library reserves memory for a thread per core, and a large server has many.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", RAYON_NUM_THREADS="1")
    with restrained(*map(int, sys.argv[-3:])):
        finding, content = listen(*sys.argv[1:-3])
        sys.stdout.buffer.write(f"{finding}\n".encode() + content)
