"""A sound file in place of the microphone."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import av
import numpy as np
import soxr

from voice_mia.errors import Trouble
from voice_mia.sound import RATE, Mono, Samples

BLOCK = 16_384
RATES = range(4_000, 384_001)
# Before 19, PyAV fails on a title that isn't UTF-8, unless it is told not to.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}


def _unreadable(path: Path, cause: object) -> Trouble:
    remedy = "Give a WAV, FLAC, OGG, MP3, M4A or WebM file."
    return Trouble(f"Can't read the recording {path}: {str(cause).rstrip('.')}. {remedy}")


def _rate(path: Path, rate: int) -> int:
    if rate not in RATES:
        raise _unreadable(path, f"its sample rate is {rate} Hz")
    return rate


@contextmanager
def _opened(path: Path) -> Iterator[Iterator[av.AudioFrame]]:
    try:
        # Without protocols, a playlist can't send FFmpeg to other files or to the network.
        with (
            path.open("rb") as file,
            av.open(file, "r", options={"protocol_whitelist": "none"}, **_ANY_TAGS) as container,
        ):
            if not container.streams.audio:
                raise _unreadable(path, "it holds no sound")
            if not (codec := container.streams.audio[0].codec_context):
                raise _unreadable(path, "its sound has an unknown encoding")
            _rate(path, codec.sample_rate)
            yield container.decode(audio=0)
    except (OSError, av.FFmpegError) as error:
        raise _unreadable(path, error.strerror) from error


def check(path: Path) -> None:
    """Fail before any model is loaded."""
    with _opened(path):
        pass


def blocks(path: Path) -> Iterator[Samples]:
    """Mono at the listening rate, a block at a time, so that hours of sound take little memory."""
    with _opened(path) as frames:
        # Recordings that were joined may change their form in the middle.
        for (rate, *_), alike in groupby(
            frames, lambda each: (each.rate, each.layout.name, each.format.name)
        ):
            yield from _converted(alike, _rate(path, rate))


def _converted(frames: Iterator[av.AudioFrame], rate: int) -> Iterator[Samples]:
    floats, mono = av.AudioResampler("flt", frame_size=BLOCK), Mono(rate)
    resampler = soxr.ResampleStream(rate, RATE, 1)
    for frame in chain(frames, [None]):
        for block in floats.resample(frame):
            channels = np.nan_to_num(block.to_ndarray().reshape(block.samples, -1)).clip(-4, 4)
            yield resampler.resample_chunk(mono.mix(channels))
    yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
