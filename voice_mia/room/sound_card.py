"""The open microphone and loudspeaker, each at its own rate. The callbacks only move samples."""

import queue
import re
import time
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import soxr

from voice_mia.errors import Trouble
from voice_mia.room import devices
from voice_mia.room.devices import Kind
from voice_mia.sound import RATE, Samples
from voice_mia.speaking.mouth import Mouth

BLOCK_SECONDS = 0.02
LATENCY = 0.04  # asked of the driver; less underruns while the recogniser has the cores
BACKLOG = 1500  # blocks, about 15 s; beyond this we drop sound rather than answer ever later
SILENT_FOR_TOO_LONG = 1.5  # seconds without a callback


class Block(NamedTuple):
    kind: Kind
    samples: Samples


class SoundCard:
    def __init__(
        self, mouth: Mouth, microphone: str | None, loudspeaker: str | None, listen: bool = True
    ) -> None:
        self._mouth = mouth
        self._wanted: dict[Kind, str | None] = {"input": microphone} if listen else {}
        self._wanted["output"] = loudspeaker
        self._streams: dict[Kind, Any] = {}
        self._resamplers: dict[Kind, Any] = {}
        self._last_callback: dict[Kind, float] = {}
        self._blocks: queue.Queue[Block] = queue.Queue(BACKLOG)
        self.dropped = 0

    def check(self) -> None:
        """Fail early if a device is missing, and from here on know it by name."""
        for kind, wanted in self._wanted.items():
            name = devices.find(kind, wanted).name
            # ALSA ends a name with the card's number, which changes when it is plugged in again.
            self._wanted[kind] = wanted and re.sub(r" \(hw:\d+,\d+\)$", "", name)

    def open(self) -> None:
        for kind in self._wanted:
            self._open(kind)

    def _open(self, kind: Kind) -> None:
        sounddevice, device = devices.portaudio(), devices.find(kind, self._wanted[kind])
        stream_type = sounddevice.InputStream if kind == "input" else sounddevice.OutputStream
        if kind == "output":
            self._mouth.use_rate(device.rate)
        self._resamplers[kind] = soxr.ResampleStream(device.rate, RATE, 1, quality="LQ")
        cause = ""
        # Sound servers claim dozens of channels, and some hardware opens only with exactly its own.
        for channels in dict.fromkeys((min(2, device.channels), 1, device.channels)):
            try:
                stream = stream_type(
                    samplerate=device.rate,
                    blocksize=round(device.rate * BLOCK_SECONDS),
                    device=device.number,
                    channels=channels,
                    dtype="float32",
                    latency=LATENCY,
                    callback=self._record if kind == "input" else self._play,
                )
                self._streams[kind], self._last_callback[kind] = stream, time.monotonic() + 2
                stream.start()
                return
            except sounddevice.PortAudioError as error:
                cause = str(error.args[0])
                self._close(kind)
        raise Trouble(
            f"Can't open {device.name} ({cause}). "
            f"Close what is using it, or pick another with --{kind}-device."
        )

    def _record(self, data: Samples, *_: object) -> None:
        self._pass_on("input", data.mean(axis=1))

    def _play(self, data: Samples, count: int, *_: object) -> None:
        samples = self._mouth.pull(count)
        data[:] = samples[:, None]
        self._pass_on("output", samples)

    def _pass_on(self, kind: Kind, samples: Samples) -> None:
        self._last_callback[kind] = time.monotonic()
        try:
            self._blocks.put_nowait(Block(kind, samples))
        except queue.Full:
            self.dropped += 1

    def read(self, timeout: float = 0.1) -> Block | None:
        """What was recorded or played next, in the order it happened, at the listening rate."""
        try:
            kind, samples = self._blocks.get(timeout=timeout)
        except queue.Empty:
            return None
        return Block(kind, np.asarray(self._resamplers[kind].resample_chunk(samples), np.float32))

    @property
    def caught_up(self) -> bool:
        return self._blocks.empty()

    def lost(self) -> list[Kind]:
        now = time.monotonic()
        return [
            k
            for k in self._wanted
            if k not in self._streams or now - self._last_callback[k] > SILENT_FOR_TOO_LONG
        ]

    def reopen(self) -> None:
        """Open what can be opened. `lost` tells what couldn't."""
        self.close()
        with suppress(Trouble, devices.portaudio().PortAudioError):
            devices.rescan()
            for kind in self._wanted:
                with suppress(Trouble):
                    self._open(kind)

    def _close(self, kind: Kind) -> None:
        if stream := self._streams.pop(kind, None):
            stream.abort(ignore_errors=True)
            stream.close(ignore_errors=True)

    def close(self) -> None:
        for kind in list(self._streams):
            self._close(kind)
