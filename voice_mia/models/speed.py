"""Times a model once on each machine."""

import json
import platform
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import onnxruntime

from voice_mia import paths
from voice_mia.hearing.whisper.network import Network
from voice_mia.sound import RATE

CALL_SECONDS, BATCHES = 1.5, (56, 8, 8, 8, 8, 8)  # the work of a usual call: its sound, and tokens to score


def seconds_for_a_call(folder: Path) -> float:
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
