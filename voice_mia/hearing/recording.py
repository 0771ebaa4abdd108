"""A sound file in place of the microphone."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import av
import numpy as np
import soxr

from voice_mia.errors import Trouble
from voice_mia.sound import RATE, Mono, Samples

BLOCK = 16_384
RATES = range(4_000, 384_001)


def _unreadable(path: Path, cause: object) -> Trouble:
    remedy = "Give a WAV, FLAC, OGG, MP3, M4A or WebM file."
    return Trouble(f"Can't read the recording {path}: {str(cause).rstrip('.')}. {remedy}")


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Iterator[av.AudioFrame], int]]:
    """Its frames and their rate."""
    try:
        # Without protocols, a playlist can't send FFmpeg to other files or to the network.
        with path.open("rb") as file, av.open(file, "r", options={"protocol_whitelist": "none"}) as container:
            if not container.streams.audio:
                raise _unreadable(path, "it holds no sound")
            if (rate := container.streams.audio[0].rate) not in RATES:
                raise _unreadable(path, f"its sample rate is {rate} Hz")
            yield container.decode(audio=0), rate
    except (OSError, av.FFmpegError) as error:
        raise _unreadable(path, error.strerror) from error


def check(path: Path) -> None:
    """Fail before any model is loaded."""
    with _opened(path):
        pass


def blocks(path: Path) -> Iterator[Samples]:
    """Mono at the listening rate, a block at a time, so that hours of sound take little memory."""
    with _opened(path) as (frames, rate):
        floats, mono = av.AudioResampler("flt", frame_size=BLOCK), Mono(rate)
        resampler = soxr.ResampleStream(rate, RATE, 1)
        for frame in chain(frames, [None]):
            for block in floats.resample(frame):
                channels = np.nan_to_num(block.to_ndarray().reshape(block.samples, -1)).clip(-4, 4)
                yield resampler.resample_chunk(mono.mix(channels))
        yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
