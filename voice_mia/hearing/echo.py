"""Takes the referee's own voice out of the microphone's signal.

WebRTC's canceller silences the echo on any hardware, but swallows much of a player who talks over it. Plain
subtraction keeps the player, but leaves some echo. So a player is whatever gets clearly past either, and the
subtracted signal is the one to recognise, unless it leaks too much, as it does between two drifting clocks.
"""

from collections import deque
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from pywebrtc_audio import EchoCanceller

from voice_mia.hearing.echo_path import FRAME, PARTS, EchoPath
from voice_mia.sound import RATE, Frames, Samples, decibels, silence

TAIL = 22  # frames for which latency and reverberation keep the loudspeaker audible
SLACK = 3  # frames of reference that may queue up
DEAF, WARM_UP = 40, 150  # frames of our own speech before the cancellers work at all, and work well
WARY = 8.0  # dB more that a player needs until then
FADING = 1.2  # dB a frame, as a room's reverberation
LEAK_MEMORY, LEAK_PERCENTILE, ABOVE_THE_LEAK = 75, 85, 7.0
LEAKS_TOO_MUCH, SMALLEST_LEAK = -9.0, -27.0  # dB
GETS_PAST = -14.0  # dB, of the microphone's signal through WebRTC's canceller
PLAYER_GOES_ON = 8  # frames


class Echo(Enum):
    """What there is of the referee's voice in a frame."""

    NONE = auto()
    ONLY = auto()
    SUBTRACTED = auto()  # from a player's, which is whole
    CANCELLED = auto()  # along with parts of a player's


class Cleaned(NamedTuple):
    samples: Samples
    raw: Samples
    echo: Echo = Echo.NONE


class DoubleTalk:
    """Tells whether a player is talking over the referee."""

    def __init__(self) -> None:
        self._frames: deque[tuple[Samples, ...]] = deque(maxlen=2)
        self._leaks: deque[float] = deque([0.0] * 15, maxlen=LEAK_MEMORY)
        self._echo = self._microphone = -120.0
        self._open_for = 0
        self.leak = 0.0  # dB of the echo that subtraction usually leaves
        self.path_changed = False

    def player(self, near: Samples, rest: Samples, cancelled: Samples, wary: float) -> bool:
        self._frames.append((near, near - rest, rest, cancelled))
        microphone, echo, left, past = (decibels(np.concatenate(x)) for x in zip(*self._frames, strict=True))
        self._echo = max(self._echo - FADING, echo)
        self._microphone = max(self._microphone - FADING, microphone)
        self.leak = sorted(self._leaks)[len(self._leaks) * LEAK_PERCENTILE // 100]
        # A player adds to the microphone's signal. Only a wrong path makes subtraction add to it.
        self.path_changed = self.leak < LEAKS_TOO_MUCH and left > max(microphone + 2, self._echo - 6)
        usual = self._echo + max(self.leak, SMALLEST_LEAK)
        excess = max(min(left, microphone) - usual - ABOVE_THE_LEAK, past - self._microphone - GETS_PAST)
        if self.path_changed:
            self._leaks.extend([0.0] * 25)
            self._open_for = 0
        elif excess > wary:
            self._open_for = PLAYER_GOES_ON
        elif self._open_for:
            self._open_for -= 1
        elif excess < 0 and echo > self._echo - 10:
            self._leaks.append(left - self._echo)
        return self._open_for > 0


class EchoFilter:
    def __init__(self) -> None:
        self._canceller, self._path, self._double_talk = EchoCanceller(RATE), EchoPath(), DoubleTalk()
        self._near, self._far = Frames(FRAME), Frames(FRAME)
        self._reference: deque[Samples] = deque(maxlen=100)
        self._backlog: deque[int] = deque(maxlen=100)
        self._since_played, self._frames_played = PARTS, 0

    def played(self, samples: Samples) -> None:
        self._reference.extend(self._far.cut(samples))

    def recorded(self, samples: Samples) -> list[Cleaned]:
        return [self._clean(frame) for frame in self._near.cut(samples)]

    def _next_reference(self) -> Samples:
        # The reference must come before its echo, so a queue that never runs low is cut back.
        self._backlog.append(len(self._reference))
        watched = len(self._backlog) == self._backlog.maxlen
        if watched and self._since_played > PARTS and (spare := min(self._backlog)) > SLACK:
            for _ in range(spare - 1):
                self._reference.popleft()
            self._path.shift(spare - 1)
            self._backlog.clear()
        if not self._reference:
            self._path.shift(-1)
            return silence(FRAME / RATE)
        return self._reference.popleft()

    def _clean(self, frame: Samples) -> Cleaned:
        far = self._next_reference()
        self._since_played = 0 if np.abs(far).max() > 1e-3 else self._since_played + 1
        self._frames_played += not self._since_played
        if self._since_played > PARTS:  # both cancellers have been fed the whole echo, and can rest
            return Cleaned(frame, frame)
        cancelled, rest = self._canceller.process(frame, far), self._path.subtract(frame, far)
        if self._since_played >= TAIL:
            return Cleaned(frame, frame)
        double_talk = self._double_talk
        player = double_talk.player(frame, rest, cancelled, WARY * (self._frames_played < WARM_UP))
        if double_talk.path_changed:
            self._path.relearn()
        if decibels(rest) > decibels(frame) + 6:  # the echo ended sooner than the path says
            rest = frame
        samples, echo = (
            (rest, Echo.SUBTRACTED) if double_talk.leak < LEAKS_TOO_MUCH else (cancelled, Echo.CANCELLED)
        )
        return Cleaned(samples, frame, echo if player and self._frames_played > DEAF else Echo.ONLY)
