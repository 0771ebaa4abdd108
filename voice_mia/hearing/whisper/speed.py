"""Times a model once on each machine, and finds the kernel that runs it quickly there."""

import json
import platform
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from voice_mia import paths
from voice_mia.errors import Trouble
from voice_mia.hearing import models
from voice_mia.hearing.whisper.network import Network
from voice_mia.sound import RATE

QUICK = 0.5  # seconds for a call; nobody would notice a gain on this
WORTH_IT = 1.5  # times quicker, to make up for the portable kernel's coarser numbers
CALL_SECONDS, BATCHES = 1.5, (56, 8, 8, 8, 8, 8)  # the work of a usual call: its sound, and tokens to score


class Timed(NamedTuple):
    folder: Path
    seconds: float  # for one call


def quickest(folder: Path, notify: models.Notify) -> Timed:
    usual = Timed(folder, _remembered(folder))
    if usual.seconds <= QUICK:
        return usual
    target = paths.models() / f"{folder.name}-portable"
    with suppress(Trouble):  # a disk that is full leaves the usual kernel
        if not models.intact(target):
            notify(f"Whisper takes {usual.seconds:.1f} s for a call here. Trying another kernel, once.")
            models.install(target, lambda staging: _port(folder, staging))
        if (seconds := _remembered(target)) * WORTH_IT < usual.seconds:
            return Timed(target, seconds)
    return usual


def _port(folder: Path, staging: Path) -> None:
    from voice_mia.hearing.whisper.graphs import portable  # onnx is slow to import

    shutil.copytree(folder, staging, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for graph in staging.glob("*.onnx"):
        graph.write_bytes(portable(graph.read_bytes()))


def _remembered(folder: Path) -> float:
    # Models are copied between machines, and a new runtime may bring a new kernel.
    changed = (folder / "decoder.onnx").stat().st_mtime_ns
    key = f"{folder.name} {changed} {platform.node()} {platform.machine()} {onnxruntime.__version__}"
    path, timings = paths.models() / "timings.json", {}
    with suppress(OSError, ValueError, TypeError, AttributeError):
        timings = {name: float(seconds) for name, seconds in json.loads(path.read_text()).items()}
    if key not in timings:
        timings[key] = _measured(folder)
        with suppress(OSError):  # it is timed again at the next start
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(timings, indent=1))
    return timings[key]


def _measured(folder: Path) -> float:
    network, times = Network(folder), list[float]()
    samples = np.random.default_rng(0).normal(0, 0.1, round(CALL_SECONDS * RATE)).astype(np.float32)
    while len(times) < 3 and sum(times) < 5:
        clock, processor = time.perf_counter(), time.process_time()
        sound = network.encode(samples)
        for size in BATCHES:
            network.decode(sound, network.no_past, [0] * size, [[n] for n in range(size)], range(BATCHES[-1]))
        # Other programs stretch the clock's time, but not the processor's.
        times.append(min(time.perf_counter() - clock, time.process_time() - processor))
    return min(times)
