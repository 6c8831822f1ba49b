"""Recordings in the formats that phones and browsers make, from samples at 16 kHz."""

import io

import av
import numpy as np

RATE = 16_000
# By kind: the container, the codec, and its rate and channels.
FORMATS = {
    "ogg": ("ogg", "libopus", 16_000, "mono"),
    "mp3": ("mp3", "libmp3lame", 44_100, "stereo"),
    "m4a": ("ipod", "aac", 44_100, "mono"),
    "wav": ("wav", "pcm_s16le", 8_000, "mono"),
    "webm": ("webm", "libopus", 48_000, "mono"),
}
VOICE_NOTE_BITS_A_SECOND = 16_000


def recording(samples, kind="ogg", *, rate=RATE, with_video=False, **options):
    container, codec, stored_rate, layout = FORMATS[kind]
    saved = io.BytesIO()
    with av.open(saved, "w", container, options=options) as file:
        stream = file.add_stream(codec, stored_rate, layout=layout)
        if kind == "ogg":
            stream.bit_rate = VOICE_NOTE_BITS_A_SECOND
        if with_video:
            video = file.add_stream("libvpx", 1, width=16, height=16)
            file.mux([*video.encode(av.VideoFrame(16, 16)), *video.encode(None)])
        frame = av.AudioFrame.from_ndarray(np.array([samples], np.float32), "flt", "mono")
        frame.sample_rate, frame.pts = rate, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return saved.getvalue()


def silence(seconds):
    return np.zeros(round(seconds * RATE))


def noise(count, loudness=0.1):
    """Pink, as a room or a street is."""
    spectrum = np.fft.rfft(np.random.default_rng(count).normal(size=count))
    samples = np.fft.irfft(spectrum / np.sqrt(np.arange(1, len(spectrum) + 1)), count)
    return samples * loudness / samples.std()
