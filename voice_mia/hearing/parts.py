"""Finds the stretches that could be a call in sound that never falls silent.

A call stands out from what is around it: by a short, deep dip on each side, or by being the nearer voice.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from voice_mia.hearing.echo import Echo
from voice_mia.hearing.voice_detector import Frame, frames
from voice_mia.sound import Samples


class Edge(NamedTuple):
    drop: float  # dB below the part's peak
    lasts: int  # frames


EDGES = (Edge(6.0, frames(0.35)), Edge(9.0, frames(0.29)), Edge(16.0, frames(0.16)))
BESIDE = EDGES[0].lasts  # a part is known this long after its end
SHORTEST, LONGEST = frames(0.19), frames(2.1)
SAME = frames(0.13)  # parts whose ends are this close are one
FAINTEST_VOICE = 0.05  # Silero's probability, which dice seldom reach and a call in a pub nearly always does
OWN_END = frames(0.1)  # its own soft end, and the room's echo of it


@dataclass(frozen=True, slots=True)
class Part:
    samples: Samples  # with some of the edges, where soft sounds are
    speech: list[Samples]  # its own frames alone
    start: int  # frames since listening began
    end: int

    def spans(self, start: int, end: int) -> bool:
        return abs(start - self.start) <= SAME and abs(end - self.end) <= SAME


class Parts:
    def __init__(self) -> None:
        self._past: deque[Frame] = deque(maxlen=LONGEST + 4 * BESIDE)
        self._found: deque[Part] = deque(maxlen=3)
        self._count = 0

    def add(self, frame: Frame) -> list[Part]:
        """The parts that ended a moment ago."""
        self._past.append(frame)
        self._count += 1
        last = len(self._past) - 1 - BESIDE
        if last < 0 or self._past[last].level <= self._past[last + 1].level:
            return []
        past, new = list(self._past), []
        levels = [each.level for each in past]
        for edge in reversed(EDGES):
            first = _start(levels, last, edge)
            if first is None or not _a_player(past[first : last + 3]):
                continue
            start, end = (self._count - len(past) + n for n in (first, last + 1))
            if not any(each.spans(start, end) for each in self._found):
                margin = min(edge.lasts + 1, BESIDE)
                samples = np.concatenate(
                    [each.samples for each in past[max(0, first - margin) : last + margin]]
                )
                speech = [each.samples for each in past[first : last + 1 + OWN_END]]
                new.append(Part(samples, speech, start, end))
                self._found.append(new[-1])
        return new


def _start(levels: Sequence[float], last: int, edge: Edge) -> int | None:
    """Of the loud stretch that ends at `last`, if it has this edge on both sides and the length of a call."""
    after = max(levels[last + 1 : last + 1 + edge.lasts])
    if levels[last] <= after:
        return None
    first, peak = last, levels[last]
    for n in range(last, -1, -1):
        if first - n > edge.lasts:
            break
        if levels[n] > peak - edge.drop:
            first, peak = n, max(peak, levels[n])
    if not after <= peak - edge.drop < levels[last]:
        return None
    first = next(n for n in range(first, last + 1) if levels[n] > peak - edge.drop)
    return first if SHORTEST <= last + 1 - first <= LONGEST else None


def _a_player(sound: Sequence[Frame]) -> bool:
    """Neither dice, nor what the canceller has left of the referee."""
    return max(each.voice for each in sound) >= FAINTEST_VOICE and all(
        each.echo is Echo.NONE for each in sound
    )
