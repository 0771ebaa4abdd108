"""Is somebody at the table speaking? Silero tells voices from dice, and the level near voices from far."""

from collections import deque
from itertools import islice
from typing import NamedTuple

import numpy as np

from voice_mia.hearing.echo import Echo
from voice_mia.hearing.silero import Silero, load_silero
from voice_mia.sound import RATE, Samples, brightness

FRAME = 512
FRAME_SECONDS = FRAME / RATE

BEGINS, GOES_ON = 0.35, 0.2  # Silero's probability; lower finds more calls in noise, and more dice
ABOVE_ROOM = 4.5  # dB; in a pub Silero hears voices all the time, and no utterance would ever end
BELOW_PEAK = 24.0  # dB; further down than this is the room's reverberation
ROOM_MEMORY, LONG_MEMORY = 150, 450  # frames; the long one outlasts a shake of the cup, or a story
ROOM_PERCENTILE = 20
COMFORTABLE = -20.0  # dB; Silero misses faint voices, so it gets them turned up towards this
MOST_GAIN = 24.0
DOZE_AFTER, CATCH_UP = 60, 8  # frames; in a silent room Silero is most of our work


def frames(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


class Frame(NamedTuple):
    samples: Samples
    level: float
    voice: float  # Silero's probability
    voiced: bool
    echo: Echo


class VoiceDetector:
    def __init__(self, silero: Silero | None = None) -> None:
        self._silero = silero or load_silero()
        self._silero.reset()
        self._levels: deque[float] = deque(maxlen=LONG_MEMORY)
        self._peak = self.level = -120.0
        self._quiet_frames = ROOM_MEMORY
        self._since_loud = 0
        self._unheard: deque[Samples] = deque(maxlen=CATCH_UP)
        self.probability = 0.0
        self.prominence = 0.0  # dB by which the latest utterance stands out from the room

    def frame(self, samples: Samples, echo: Echo = Echo.NONE) -> Frame:
        voiced = self.voiced(samples, echo is Echo.ONLY)
        return Frame(samples, self.level, self.probability, voiced, echo)

    def voiced(self, frame: Samples, only_echo: bool = False) -> bool:
        self.level = brightness(frame)
        if only_echo:  # it says nothing about the room either
            self._quiet_frames += 1
            return False
        self._levels.append(self.level)
        speaking = self._quiet_frames < 10
        self._peak = max(self._peak - 0.1, self.level) if speaking else self.level
        lately = list(islice(reversed(self._levels), ROOM_MEMORY))
        room = min(sorted(each)[len(each) * ROOM_PERCENTILE // 100] for each in (lately, self._levels))
        loud = self.level > max(room + ABOVE_ROOM, self._peak - BELOW_PEAK)
        self._since_loud = 0 if loud else self._since_loud + 1
        self._unheard.append(frame)
        if self._since_loud < DOZE_AFTER:
            gain = np.float32(10 ** (min(MOST_GAIN, max(0.0, COMFORTABLE - max(lately))) / 20))
            while self._unheard:
                self.probability = self._silero.probability(self._unheard.popleft() * gain)

        voiced = loud and self.probability > (GOES_ON if speaking else BEGINS)
        if voiced:
            self.prominence = self._peak - room
        self._quiet_frames = 0 if voiced else self._quiet_frames + 1
        if self._quiet_frames and self._quiet_frames % ROOM_MEMORY == 0 and self.probability < 0.05:
            self._silero.reset()  # after a long stretch of noise it is slow to believe in a voice
        return voiced
