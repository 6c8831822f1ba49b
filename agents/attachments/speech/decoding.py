"""Any recording as the samples that Whisper takes: 16 kHz, one channel, from -1 to 1."""

from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

RATE = 16_000
# FFmpeg also reads playlists, which would have it open whatever they name.
CONTAINERS = "aac,amr,flac,matroska,mov,mp3,ogg,wav"


class Damaged(Exception):
    pass


class TooLong(Exception):
    pass


class HasVideo(Exception):
    pass


def decode(path: Path, longest_seconds: int) -> Samples:
    options = {"format_whitelist": CONTAINERS}
    try:
        with av.open(str(path), options=options, metadata_errors="ignore") as container:
            if any(map(_moves, container.streams.video)):
                raise HasVideo
            if not container.streams.audio:
                raise Damaged
            return _samples_of(container, longest_seconds * RATE)
    except (av.FFmpegError, ValueError) as error:
        raise Damaged from error


def _moves(stream: av.VideoStream) -> bool:
    """An MP3's cover is a video stream too."""
    return not stream.disposition & av.stream.Disposition.attached_pic


def _samples_of(container: av.container.InputContainer, most: int) -> Samples:
    """Counted as they come, since the length in a header may be missing or false."""
    resampler = av.AudioResampler("flt", "mono", RATE)
    parts, count = [], 0
    for frame in container.decode(audio=0):
        for resampled in resampler.resample(frame):
            parts.append(resampled.to_ndarray()[0])
            count += resampled.samples
        if count > most:
            raise TooLong
    if not count:
        raise Damaged
    parts += [resampled.to_ndarray()[0] for resampled in resampler.resample(None)]
    return np.nan_to_num(np.concatenate(parts)).clip(-1, 1).astype(np.float32)
