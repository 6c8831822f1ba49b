"""Any recording as the samples that Whisper takes: 16 kHz, one channel, from -1 to 1."""

from collections.abc import Iterator
from itertools import chain, groupby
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
    parts, count = [], 0
    for frame in _resampled(_frames(container)):
        parts.append(frame.to_ndarray()[0])
        count += frame.samples
        if count > most:
            raise TooLong
    if not count:
        raise Damaged
    return np.nan_to_num(np.concatenate(parts)).clip(-1, 1).astype(np.float32)


def _frames(container: av.container.InputContainer) -> Iterator[av.AudioFrame]:
    """Skips invalid packets, as a player does, unless they are most of the recording."""
    valid = invalid = 0
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from packet.decode()
            valid += 1
        except av.FFmpegError:
            invalid += 1
    if invalid > valid:
        raise Damaged


def _resampled(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Joined recordings may differ in rate or channels, and a resampler takes only one kind."""
    for _, alike in groupby(frames, lambda each: (each.rate, each.layout.name, each.format.name)):
        resampler = av.AudioResampler("flt", "mono", RATE)
        for frame in chain(alike, [None]):
            yield from resampler.resample(frame)
