"""Whether the speaker changes, where one follows another with hardly a pause.

`script/fit hearing` fits a weight to each clue that is named here.
"""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby, product
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from voice_mia.hearing.parts import BESIDE, OWN_END, Part
from voice_mia.hearing.segmenter import LONGEST, SHORTEST_WORD, Tape, speech_in
from voice_mia.hearing.voice_detector import Frame, frames
from voice_mia.messages.inputs import Voiceprint
from voice_mia.sound import Samples, decibels

WEIGHTS = Path(__file__).with_name("turns.json")
DIP, SHORTEST_DIP = 12.0, frames(0.09)  # dB below the speech on both sides; less is inside most words
AROUND = frames(0.5)  # where that speech is looked for, and in which there is one change at most
SIDE = frames(1.2)  # of each voice; more would often take in a third
LONGEST_PRINT, PRINTS = frames(3.2), 12  # a voiceprint takes no more sound; and how many are kept
CHANGED = 0.6  # lower cuts more sentences at a breath, higher joins more calls to the talk before them
MAYBE_CHANGED = 0.15  # lower decodes more talk twice, for rivals that weigh next to nothing
# Assumptions: how often the words beside a plain call are somebody else's, and those on one given side alone.
OTHERS_BESIDE, ON_ONE_SIDE = 0.4, 0.05

Clues = dict[str, float]


class Voiceprinting(Protocol):
    def of(self, speech: Samples) -> Voiceprint: ...


class Seam(NamedTuple):
    """Two voices, or one, and the frames between them."""

    kind: str
    own: list[Samples]
    other: list[Samples]
    pause: int


@cache
def _fitted() -> Mapping[str, Mapping[str, float]]:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8")))


class Turns:
    def __init__(self, tape: Tape, voiceprinter: Voiceprinting | None) -> None:
        self._tape, self._voiceprinter = tape, voiceprinter
        self._changes: dict[tuple[int, int, int], float] = {}
        self._prints: dict[int, Voiceprint] = {}  # the latest, by their sound's hash

    def voiceprint(self, speech: Sequence[Samples]) -> Voiceprint | None:
        if not self._voiceprinter or len(speech) < SHORTEST_WORD:
            return None
        sound = np.concatenate(speech[:LONGEST_PRINT])
        key = hash(sound.tobytes())
        self._prints[key] = self._prints.pop(key) if key in self._prints else self._voiceprinter.of(sound)
        self._prints = dict([*self._prints.items()][-PRINTS:])
        return self._prints[key]

    def work_ahead(self, start: int, end: int) -> None:
        """While somebody speaks, takes the prints that are settled, so that no reply waits for them."""
        if not self._voiceprinter:
            return
        for pause in (each for each in self.dips(start, end) if each.stop + SIDE > end):
            self.voiceprint(self.at(start, pause, end).own)
        if len(speech := speech_in(self._tape.between(start, end))) >= LONGEST_PRINT:
            self.voiceprint(speech)

    def first_change(self, start: int, end: int, finished: bool) -> range | None:
        """The pause at which another voice takes over. While it goes on, that takes a second to tell."""
        pauses = list(self.dips(start, end)) if self._voiceprinter else []
        known = {
            each: self.change(start, each, end) for each in pauses if finished or each.stop + SIDE <= end
        }
        for pause, probability in known.items():
            near = (each for each in pauses if abs(each.start - pause.start) <= AROUND)
            if probability > CHANGED and all(known.get(each, 1.0) <= probability for each in near):
                return pause
        return None

    def possible_change(self, start: int, end: int) -> tuple[range, float] | None:
        """The pause at which another voice most likely takes over, with that probability."""
        changes = ((each, self.change(start, each, end)) for each in self.dips(start, end))
        return max((each for each in changes if each[1] > MAYBE_CHANGED), key=itemgetter(1), default=None)

    def dips(self, start: int, end: int) -> Iterator[range]:
        sound = self._tape.between(start, end)
        levels = [each.level if each.voiced else -math.inf for each in sound]

        def soft(n: int) -> bool:
            peaks = max(levels[max(0, n - AROUND) : n + 1]), max(levels[n : n + AROUND])
            return not sound[n].voiced or levels[n] < min(peaks) - DIP

        for inside, run in groupby(range(len(sound)), soft):
            first, *rest = run
            if inside and len(rest) + 1 >= SHORTEST_DIP and first > 0 and rest[-1] < len(sound) - 1:
                yield range(end - len(sound) + first, end - len(sound) + rest[-1] + 1)

    def change(self, start: int, pause: range, end: int) -> float:
        """The probability that the voices before and after the pause differ, or 0 without voiceprints."""
        key = max(start, pause.start - SIDE), pause.start, min(end, pause.stop + SIDE)
        if key not in self._changes:
            self._changes = {old: p for old, p in self._changes.items() if old[1] > end - LONGEST}
            seam = self.at(start, pause, end)
            voices = self.of_the_voices(seam)
            self._changes[key] = _probability(seam, voices) if voices else 0.0
        return self._changes[key]

    def at(self, start: int, pause: range, end: int) -> Seam:
        before = self._tape.between(max(start, pause.start - SIDE), pause.start)
        after = self._tape.between(pause.stop, min(end, pause.stop + SIDE))
        return Seam("pause", speech_in(before), speech_in(after), len(pause))

    def alone(self, part: Part, start: int, end: int) -> float:
        """The probability that it is all that its speaker said, of the sound from `start` to `end`."""
        seams = filter(None, (self.beside(part, start, end, later) for later in (False, True)))
        sides = [_probability(each, self.of_the_voices(each)) for each in seams]
        return _on_both_sides(*sides) if len(sides) > 1 else min(sides, default=1.0)

    def beside(self, part: Part, start: int, end: int, later: bool) -> Seam | None:
        """None if no voice is next to it on that side."""
        if later:
            sound = self._tape.between(part.end + OWN_END, min(end, part.end + SIDE))
        else:
            sound = self._tape.between(max(start, part.start - SIDE), part.start - OWN_END)
        outwards: Sequence[Frame] = sound if later else sound[::-1]
        pause = next((n for n, each in enumerate(outwards[: BESIDE - OWN_END]) if each.voiced), None)
        return None if pause is None else Seam("part", part.speech, speech_in(sound), pause)

    def of_the_voices(self, seam: Seam) -> Clues:
        """None where a side is too short for a voiceprint."""
        if not ((own := self.voiceprint(seam.own)) and (other := self.voiceprint(seam.other))):
            return {}
        blur = own.blur + other.blur
        apart = math.log(float(np.square(own.point - other.point).sum()) / blur + 0.25)
        return {"apart": apart, "blur": math.log(blur), "apart, by the blur": apart * math.log(blur)}


def of_the_sound(seam: Seam) -> Clues:
    own, other = (
        float(np.percentile([*map(decibels, each)] or [-120], 75)) for each in (seam.own, seam.other)
    )
    return {
        "any": 1.0,
        "pause": min(seam.pause, BESIDE) / BESIDE,
        "louder": min(max(own - other, 0.0), 15.0) / 10,
        "far louder": min(max(own - other - 6, 0.0), 9.0) / 10,
        "softer": min(max(other - own, 0.0), 15.0) / 10,
        "length": math.log1p(len(seam.own)),
        "length of the other": math.log1p(len(seam.other)),
    }


def model_of(seam: Seam, voices: Clues) -> str:
    return f"{seam.kind}, {'with' if voices else 'without'} voices"


def _on_both_sides(before: float, after: float) -> float:
    """A call is mostly either inside its own sentence or over other talk, so each side tells of the other."""

    def chance(others_before: bool, others_after: bool) -> float:
        alike = (OTHERS_BESIDE if others_before else 1 - OTHERS_BESIDE) - ON_ONE_SIDE
        sides = (before, others_before), (after, others_after)
        fits = (p / OTHERS_BESIDE if others else (1 - p) / (1 - OTHERS_BESIDE) for p, others in sides)
        return (alike if others_before == others_after else ON_ONE_SIDE) * math.prod(fits)

    return chance(True, True) / sum(chance(*case) for case in product((False, True), repeat=2))


def _probability(seam: Seam, voices: Clues) -> float:
    weights = _fitted()[model_of(seam, voices)]
    return 1 / (1 + math.exp(-sum(weights[name] * x for name, x in (of_the_sound(seam) | voices).items())))
