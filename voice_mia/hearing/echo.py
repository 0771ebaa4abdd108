"""Takes the referee's own voice out of the microphone's signal."""

from collections import deque
from typing import NamedTuple

import numpy as np
from pywebrtc_audio import EchoCanceller

from voice_mia.sound import RATE, Frames, Samples, silence

FRAME = RATE // 100
TAIL = 45  # frames for which latency and reverberation keep the loudspeaker audible
SLACK = 4  # frames of reference that may queue up


class Cleaned(NamedTuple):
    samples: Samples
    raw: Samples
    overlapped: bool


class EchoFilter:
    def __init__(self) -> None:
        self._canceller = EchoCanceller(RATE)
        self._near, self._far = Frames(FRAME), Frames(FRAME)
        self._reference: deque[Samples] = deque(maxlen=200)
        self._backlog: deque[int] = deque(maxlen=200)
        self._since_played = TAIL

    def played(self, samples: Samples) -> None:
        self._reference.extend(self._far.cut(samples))

    def recorded(self, samples: Samples) -> list[Cleaned]:
        return [self._clean(frame) for frame in self._near.cut(samples)]

    def _clean(self, frame: Samples) -> Cleaned:
        # The reference must come before its echo, so a queue that never runs low is cut back.
        self._backlog.append(len(self._reference))
        if len(self._backlog) == self._backlog.maxlen and (spare := min(self._backlog)) > SLACK:
            for _ in range(spare - 1):
                self._reference.popleft()
            self._backlog.clear()
        far = self._reference.popleft() if self._reference else silence(FRAME / RATE)
        self._since_played = 0 if np.abs(far).max() > 1e-3 else self._since_played + 1
        cleaned = self._canceller.process(frame, far)
        overlapped = self._since_played < TAIL
        # The canceller damages speech, so its output is used only while there is something to cancel.
        return Cleaned(cleaned if overlapped else frame, frame, overlapped)
