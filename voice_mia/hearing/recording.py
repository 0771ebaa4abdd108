"""A sound file in place of the microphone."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr

from voice_mia.errors import Trouble
from voice_mia.sound import RATE, Samples

BLOCK = 16_384
RATES = range(4_000, 384_001)


def _unreadable(path: Path, cause: object) -> Trouble:
    return Trouble(
        f"Can't read the recording {path}: {str(cause).rstrip('.')}. Give a WAV, FLAC, OGG or MP3 file."
    )


def check(path: Path) -> None:
    """Fail before any model is loaded."""
    try:
        with path.open("rb") as file:
            rate = soundfile.info(file).samplerate
    except OSError as error:
        raise _unreadable(path, error.strerror) from error
    except soundfile.LibsndfileError as error:
        raise _unreadable(path, error.error_string) from error
    if rate not in RATES:
        raise _unreadable(path, f"its sample rate is {rate} Hz")


def blocks(path: Path) -> Iterator[Samples]:
    """Mono at the listening rate, a block at a time, so that hours of sound take little memory."""
    check(path)
    try:
        with path.open("rb") as file, soundfile.SoundFile(file) as sound:
            resampler = soxr.ResampleStream(sound.samplerate, RATE, 1)
            while len(block := sound.read(BLOCK, dtype="float32", always_2d=True)):
                yield resampler.resample_chunk(np.nan_to_num(block.mean(axis=1)).clip(-4, 4))
            yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
    except soundfile.LibsndfileError as error:
        raise _unreadable(path, error.error_string) from error
