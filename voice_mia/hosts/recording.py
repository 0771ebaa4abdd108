"""A game from a recording or a stream, in which the referee's lines take no time."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from voice_mia.hosts.by_ear import ByEar
from voice_mia.sound import RATE, Samples

TICK = 0.09  # seconds; a stream's blocks are far shorter than anything that a tick ends


class Recording(ByEar[Samples]):
    _ticked = 0.0

    def feed(self, samples: Samples) -> None:
        self._ear.hear(samples, self.hear)
        if not self.finished and self._ear.stretch is None and self._ear.now >= self._ticked + TICK:
            self._ticked = self._ear.now
            self.tick()


def reporting(
    blocks: Iterable[Samples], stretch: int, report: Callable[[float], object]
) -> Iterator[Samples]:
    """The same sound. Once each `stretch` of samples has been dealt with, it reports the seconds so far."""
    done = 0
    for block in blocks:
        for piece in filter(len, np.split(block, range(stretch - done % stretch, len(block), stretch))):
            yield piece
            done += len(piece)
            if done % stretch == 0:
                report(done / RATE)
