"""Takes the referee's own voice out of the microphone's signal.

WebRTC's canceller silences the echo on any hardware, but swallows much of a player who talks over it. Plain
subtraction keeps the player, but leaves some echo. So a player is whatever gets clearly past either, and the
subtracted signal is the one to recognise, unless it leaks too much, as it does between two drifting clocks.
A speakerphone leaves nothing to subtract, and there the player is simply far louder than any echo.
"""

from collections import deque
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from pywebrtc_audio import EchoCanceller

from voice_mia.hearing.echo_delay import EchoDelay
from voice_mia.hearing.echo_path import FRAME, PARTS, EchoPath
from voice_mia.hearing.echo_slip import EchoSlip
from voice_mia.sound import RATE, Frames, Samples, decibels, silence

TAIL = 22  # frames for which latency and reverberation keep the loudspeaker audible
SLACK = 3  # frames of reference that may queue up
DEAF, WARM_UP = 40, 150  # frames of our own speech before the cancellers work at all, and work well
WARY = 8.0  # dB more that a player needs until then
FADING = 1.2  # dB a frame, as a room's reverberation
LEAK_MEMORY, LEAK_PERCENTILE, ABOVE_THE_LEAK = 75, 85, 7.0
LEAKS_TOO_MUCH, FOUND_AGAIN, SMALLEST_LEAK = -9.0, -15.0, -27.0  # dB
GETS_PAST = -14.0  # dB, of the microphone's signal through WebRTC's canceller
PLAYER_GOES_ON = 8  # frames
LEVELS = 500  # frames that the room's loudness and the echo's are judged by
IN_THE_NOISE, FAR_BELOW_PLAYERS = 6.0, 18.0  # dB; either makes the echo faint
ABOVE_FAINT_ECHO = 12.0  # dB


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


def _percentile(levels: deque[float], percent: int) -> float:
    return sorted(levels)[len(levels) * percent // 100]


class Loudness:
    """Compares what the microphone gets while the referee speaks with what it gets otherwise."""

    def __init__(self) -> None:
        self.room: deque[float] = deque([-120.0], maxlen=LEVELS)
        self.speaking: deque[float] = deque(maxlen=LEVELS)

    def faint_echo(self) -> float | None:
        """The echo's level, if it is too faint to harm a call."""
        if len(self.speaking) < DEAF:
            return None
        echo, noise = _percentile(self.speaking, 60), _percentile(self.room, 30)
        faint = echo < max(noise + IN_THE_NOISE, _percentile(self.room, 90) - FAR_BELOW_PLAYERS)
        return echo if faint else None


class DoubleTalk:
    """Tells whether a player is talking over the referee."""

    def __init__(self, leak: float = 0.0) -> None:
        self._frames: deque[tuple[Samples, ...]] = deque(maxlen=2)
        self._leaks: deque[float] = deque([leak] * 15, maxlen=LEAK_MEMORY)
        self._echo = self._microphone = -120.0
        self._open_for = 0
        self.leak = leak  # dB of the echo that subtraction usually leaves
        self.path_changed = False

    def player(
        self, near: Samples, rest: Samples, cancelled: Samples, wary: float, faint_echo: float | None
    ) -> bool:
        self._frames.append((near, near - rest, rest, cancelled))
        sounds = (np.concatenate(each) for each in zip(*self._frames, strict=True))
        microphone, echo, left, past = (decibels(each - each.mean()) for each in sounds)
        self._echo = max(self._echo - FADING, echo)
        self._microphone = max(self._microphone - FADING, microphone)
        self.leak = _percentile(self._leaks, LEAK_PERCENTILE)
        # A player adds to the microphone's signal. Only a wrong path makes subtraction add to it.
        self.path_changed = self.leak < LEAKS_TOO_MUCH and left > max(microphone + 2, self._echo - 6)
        usual = self._echo + max(self.leak, SMALLEST_LEAK)
        past = min(past, left)  # a player is in both; WebRTC's canceller is slow to find a new delay
        excess = max(min(left, microphone) - usual - ABOVE_THE_LEAK, past - self._microphone - GETS_PAST)
        if faint_echo is not None:
            excess, self.path_changed = microphone - faint_echo - ABOVE_FAINT_ECHO, False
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


def _audible(frame: Samples) -> bool:
    return bool(np.abs(frame).max() > 1e-3)


class EchoFilter:
    def __init__(self) -> None:
        self._near, self._far, self._delay = Frames(FRAME), Frames(FRAME), EchoDelay()
        self._reference: deque[Samples] = deque(maxlen=100)
        self._backlog: deque[int] = deque(maxlen=100)
        self._since_played, self._path, self._slip = PARTS, EchoPath(), EchoSlip()
        self.start_learning()

    def start_learning(self) -> None:
        self._path.forget()
        self._canceller, self._double_talk = EchoCanceller(RATE), DoubleTalk()
        self._frames_played, self._loudness = 0, Loudness()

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
        played, delay = self._next_reference(), self._delay.frames
        far = self._delay.follow(frame, played, _audible(played))
        if self._delay.frames != delay:
            self.start_learning()
        self._since_played = 0 if _audible(far) else self._since_played + 1
        self._frames_played += not self._since_played
        if self._since_played > PARTS:  # both cancellers have been fed the whole echo, and can rest
            self._loudness.room.append(decibels(frame))
            return Cleaned(frame, frame)
        cancelled, rest = self._canceller.process(frame, far), self._path.subtract(frame, far)
        if found := self._slip.follow(frame, far, rest, self._path.learned):
            self._path.take(found)
            self._double_talk, self._frames_played = (
                DoubleTalk(FOUND_AGAIN),
                max(WARM_UP, self._frames_played),
            )
            return Cleaned(cancelled, frame, Echo.ONLY)
        if self._since_played >= TAIL:
            return Cleaned(frame, frame)
        if not self._since_played:
            self._loudness.speaking.append(decibels(frame))
        double_talk = self._double_talk
        faint_echo = None if double_talk.leak < LEAKS_TOO_MUCH else self._loudness.faint_echo()
        player = double_talk.player(
            frame, rest, cancelled, WARY * (self._frames_played < WARM_UP), faint_echo
        )
        if double_talk.path_changed:
            self._path.relearn()
        # The echo may have ended sooner than the path says.
        if faint_echo is not None or decibels(rest) > decibels(frame) + 6:
            rest = frame
        whole = double_talk.leak < LEAKS_TOO_MUCH or faint_echo is not None
        samples, echo = (rest, Echo.SUBTRACTED) if whole else (cancelled, Echo.CANCELLED)
        return Cleaned(samples, frame, echo if player and self._frames_played > DEAF else Echo.ONLY)
