"""The open microphone and loudspeaker, each at its own rate. The callbacks only move samples."""

import queue
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import soxr

from voice_mia.errors import Trouble
from voice_mia.room import devices
from voice_mia.room.devices import Device, Identity, Kind
from voice_mia.sound import RATE, Mono, Samples
from voice_mia.speaking.mouth import Mouth

BLOCK_SECONDS = 0.02
LATENCY = 0.04  # asked of the driver; less underruns while the recogniser has the cores
LATENCY_OF_MME = 0.08  # Windows' default sound system crackles with less
LOOK_EVERY = 3.0  # seconds, for a device that was unplugged
BACKLOG = 1500  # blocks, about 15 s; beyond this we drop sound rather than answer ever later
SWITCH = 0.0005  # seconds; a callback waits so long for the interpreter, after each of its calls to numpy
SILENT_FOR_TOO_LONG = 1.5  # seconds without a callback
COMMON_RATES = (48_000, 44_100, 32_000, 16_000, 8_000)


class Block(NamedTuple):
    kind: Kind
    samples: Samples
    slipped: bool = False  # the driver lost or padded some sound before it


def _rates(kind: Kind, device: Device) -> list[int]:
    """ALSA lists one rate for a device, but a speakerphone may record at 16 kHz and play only at 48."""
    first = device.rate if kind == "input" else COMMON_RATES[0]
    return list(dict.fromkeys((first, device.rate, *COMMON_RATES)))


class SoundCard:
    def __init__(
        self, mouth: Mouth, microphone: str | None, loudspeaker: str | None, listen: bool = True
    ) -> None:
        self._mouth = mouth
        self._wanted: dict[Kind, str | None] = {"input": microphone} if listen else {}
        self._wanted["output"] = loudspeaker
        self._chosen: dict[Kind, Identity] = {}
        self._numbers: dict[Kind, int] = {}
        self._returned, self._closed = threading.Event(), threading.Event()
        self._mono = Mono(RATE)
        self._streams: dict[Kind, Any] = {}
        self._resamplers: dict[Kind, Any] = {}
        self._last_callback: dict[Kind, float] = {}
        self._blocks: queue.Queue[Block] = queue.Queue(BACKLOG)
        self.dropped = 0

    def check(self) -> None:
        """Fail early if a device is missing, and from here on know it by name."""
        found = {kind: devices.find(kind, wanted) for kind, wanted in self._wanted.items()}
        if "input" in found and self._wanted["output"] is None:
            found["output"] = devices.loudspeaker_for(found["input"])
        self._chosen = {kind: device.identity for kind, device in found.items()}
        self._numbers = {kind: device.number for kind, device in found.items()}

    def open(self) -> None:
        sys.setswitchinterval(SWITCH)
        for kind in self._wanted:
            self._open(kind)

    def _device(self, kind: Kind) -> Device:
        """The default stands in for one that is gone, unless the user named it."""
        chosen, number = self._chosen[kind], self._numbers[kind]
        if same := [device for device in devices.listed(kind) if device.identity == chosen]:
            return min(same, key=lambda device: device.number != number)  # there may be two of one make
        if self._wanted[kind] is None:
            return devices.find(kind, None)
        raise Trouble(f"{chosen.name} has gone. Plug it in again.")

    def _open(self, kind: Kind) -> Device:
        sounddevice, device = devices.portaudio(), self._device(kind)
        stream_type = sounddevice.InputStream if kind == "input" else sounddevice.OutputStream
        causes: dict[int, str] = {}
        # Sound servers claim dozens of channels, and some hardware opens only with exactly its own.
        counts = dict.fromkeys((min(2, device.channels), 1, device.channels))
        for rate, channels in product(_rates(kind, device), counts):
            try:
                stream = stream_type(
                    samplerate=rate,
                    blocksize=round(rate * BLOCK_SECONDS),
                    device=device.number,
                    channels=channels,
                    dtype="float32",
                    latency=LATENCY_OF_MME if device.host == "MME" else LATENCY,
                    callback=self._record if kind == "input" else self._play,
                )
                self._use_rate(kind, rate)
                self._streams[kind], self._last_callback[kind] = stream, time.monotonic() + 2
                stream.start()
                return device
            except sounddevice.PortAudioError as error:
                causes[rate] = str(error.args[0])
                self._close(kind)
        raise Trouble(
            f"Can't open {device.name} ({causes[device.rate]}). "
            f"Close what is using it, or pick another with --{kind}-device."
        )

    def _use_rate(self, kind: Kind, rate: int) -> None:
        if kind == "output":
            self._mouth.use_rate(rate)
        else:
            self._mono = Mono(rate)
        self._resamplers[kind] = soxr.ResampleStream(rate, RATE, 1, quality="LQ")

    def _record(self, data: Samples, _count: int, _time: object, status: object) -> None:
        self._pass_on("input", data.copy(), bool(status))

    def _play(self, data: Samples, count: int, _time: object, status: object) -> None:
        samples = self._mouth.pull(count)
        data[:] = samples[:, None]
        self._pass_on("output", samples, bool(status))

    def _pass_on(self, kind: Kind, samples: Samples, slipped: bool) -> None:
        self._last_callback[kind] = time.monotonic()
        try:
            self._blocks.put_nowait(Block(kind, samples, slipped))
        except queue.Full:
            self.dropped += 1

    def read(self, timeout: float = 0.1) -> Block | None:
        """What was recorded or played next, in the order it happened, at the listening rate."""
        try:
            kind, samples, slipped = self._blocks.get(timeout=timeout)
        except queue.Empty:
            return None
        samples = self._mono.mix(samples) if kind == "input" else samples
        return Block(kind, np.asarray(self._resamplers[kind].resample_chunk(samples), np.float32), slipped)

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
        self._blocks = queue.Queue(BACKLOG)  # the next device may have other channels
        with suppress(Trouble, devices.portaudio().PortAudioError):
            devices.rescan()
            away = set(self._chosen.items())
            for kind in self._wanted:
                with suppress(Trouble):
                    away.discard((kind, self._open(kind).identity))
            if away and len(self._streams) == len(self._wanted):
                threading.Thread(target=self._look_for, args=(away, self._closed), daemon=True).start()

    def _look_for(self, away: set[tuple[Kind, Identity]], closed: threading.Event) -> None:
        while not closed.wait(LOOK_EVERY):
            with suppress(subprocess.SubprocessError):
                if away & devices.plugged_in() and not closed.is_set():
                    self._returned.set()
                    return

    @property
    def worth_reopening(self) -> bool:
        """Another device has been standing in for one that is now plugged in again."""
        return self._returned.is_set()

    def _close(self, kind: Kind) -> None:
        if stream := self._streams.pop(kind, None):
            stream.abort(ignore_errors=True)
            stream.close(ignore_errors=True)

    def close(self) -> None:
        self._closed.set()
        self._returned, self._closed = threading.Event(), threading.Event()
        for kind in list(self._streams):
            self._close(kind)
