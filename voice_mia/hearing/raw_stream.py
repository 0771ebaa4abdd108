"""Sound from another program: 16-bit little-endian mono at the listening rate."""

import io
import wave
from collections.abc import Iterator
from itertools import cycle

import numpy as np

from voice_mia.errors import Trouble
from voice_mia.hearing.voice_detector import FRAME
from voice_mia.sound import RATE, Mono, Samples

REMEDY = f"Send raw 16-bit mono at {RATE} Hz, as `arecord -t raw -f S16_LE -r {RATE}` does."


def blocks(stream: io.BufferedReader, stretch: int) -> Iterator[Samples]:
    """However the bytes arrive, the blocks are the same, and one ends after each `stretch` of samples."""
    if stream.peek().startswith(b"RIFF"):
        _skip_header(stream)
    mono = Mono(RATE)
    for size in cycle(min(FRAME, stretch - start) for start in range(0, stretch, FRAME)):
        if len(data := stream.read(2 * size)) < 2:
            return
        yield mono.mix(np.frombuffer(data, "<i2", len(data) // 2)[:, None] / np.float32(32768))


def _skip_header(stream: io.BufferedReader) -> None:
    """arecord writes one unless it is told not to."""
    try:
        channels, width, rate, *_ = wave.open(stream, "rb").getparams()  # noqa: SIM115
    except (wave.Error, EOFError) as error:
        raise Trouble(f"Standard input is not 16-bit sound. {REMEDY}") from error
    if (channels, width, rate) != (1, 2, RATE):
        raise Trouble(f"Standard input has {channels} x {8 * width} bits at {rate} Hz. {REMEDY}")
