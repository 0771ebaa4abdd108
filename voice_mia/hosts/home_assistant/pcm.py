"""From the raw sound of any Wyoming client to samples."""

import io

import numpy as np
import soundfile
import soxr

from voice_mia.hearing.recording import RATES
from voice_mia.sound import RATE, Samples

SUBTYPES = {1: "PCM_U8", 2: "PCM_16", 3: "PCM_24", 4: "PCM_32"}  # by bytes per sample
CHANNELS = range(1, 9)


class Pcm:
    def __init__(self, rate: int, width: int, channels: int) -> None:
        if rate not in RATES or width not in SUBTYPES or channels not in CHANNELS:
            raise ValueError(
                f"sound must have {RATES[0]} to {RATES[-1]} Hz, "
                f"1 to {max(SUBTYPES)} bytes a sample and 1 to {CHANNELS[-1]} channels"
            )
        self.format = rate, width, channels
        self._resampler = soxr.ResampleStream(rate, RATE, 1)
        self._rest = b""  # a chunk may end inside a sample

    def samples(self, data: bytes) -> Samples:
        rate, width, channels = self.format
        data = self._rest + data
        whole = len(data) - len(data) % (width * channels)
        self._rest = data[whole:]
        block, _ = soundfile.read(
            io.BytesIO(data[:whole]),
            dtype="float32",
            always_2d=True,
            format="RAW",
            endian="LITTLE",
            samplerate=rate,
            channels=channels,
            subtype=SUBTYPES[width],
        )
        return np.asarray(self._resampler.resample_chunk(block.mean(axis=1)), np.float32)
